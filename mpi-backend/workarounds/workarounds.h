/* The workarounds that act when MPI starts or ends. The others are tested where they apply, with
 * oriel_workaround_on. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_WORKAROUNDS_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_WORKAROUNDS_H

#include <stdbool.h>

/* Supplies the defaults that this MPI needs, and returns the thread level that it can bear. */
int oriel_workarounds_before_init(int thread_level, bool needs_rma);

/* Arranges for those that act inside MPI_Finalize. */
void oriel_workarounds_after_init(void);

/* Around Oriel's first collectives, after which every PE has started MPI. */
void oriel_workarounds_before_connect(void);
void oriel_workarounds_after_connect(void);

/* Whether this MPI has several one-sided components, and which of them serves the job. */
bool oriel_workarounds_depend_on_component(void);
void oriel_workarounds_adapt_to_component(unsigned trait);

/* After MPI_Finalize, in a process that will run no more exit handlers. */
void oriel_workarounds_before_leaving(void);

/* Returns if MPI_Abort is safe to call. */
void oriel_workarounds_before_abort(int status, bool inside_mpi);

#endif
