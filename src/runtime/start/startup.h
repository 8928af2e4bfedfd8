/* Builds the library's state at the first init, and takes it down at the last finalize. */
#ifndef ORIEL_RUNTIME_START_STARTUP_H
#define ORIEL_RUNTIME_START_STARTUP_H

#include "base/events.h"

/* Asks the hooks what they need of MPI and of the heap. */
struct oriel_needs oriel_needs_of_hooks(void);

/* Both are collective. */
void oriel_start(const struct oriel_call *call, int thread_level, int hooks_level);
void oriel_stop(const struct oriel_call *call);

/* For a user's own MPI_Init_thread, which must serve a later shmem_init too. */
int oriel_start_mpi_for_user(int *argc, char ***argv, int required, int *provided);

#endif
