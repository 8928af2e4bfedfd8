/* Open MPI chooses its one-sided component when it makes a window, and the components have
 * different faults. So Oriel makes an empty window before its own, and asks what serves it. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_FIRST_WINDOW_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_FIRST_WINDOW_H

#include <mpi.h>

/* Collective. Call it before making a window that may reach the network. It gives that window's
 * hints. */
MPI_Info oriel_workarounds_before_window(void);

/* Collective. Call it once all those windows are freed. */
void oriel_workarounds_after_windows(void);

#endif
