/* src/runtime starts and stops the other layers, registers their pollers and handlers, and sees the
 * job to its end (docs/endings.md). This file counts inits and finalizes.
 *
 * - Only the first init builds the library's state, and only the last finalize takes it down.
 * - Those two are collective, and one thread makes them. Any thread may end the job. */
#ifndef ORIEL_RUNTIME_LIFECYCLE_H
#define ORIEL_RUNTIME_LIFECYCLE_H

#include "base/call.h"

void oriel_init(struct oriel_site site);
int oriel_init_thread(struct oriel_site site, int requested, int *provided);
void oriel_start_pes(struct oriel_site site, int ignored);
void oriel_finalize(struct oriel_site site);

/* For a program's own MPI_Init_thread and MPI_Finalize. */
int oriel_user_mpi_init(int *argc, char ***argv, int required, int *provided);
int oriel_user_mpi_finalize(void);

#endif
