/* Counts inits and finalizes, and sees the process to its end. */
#ifndef ORIEL_RUNTIME_LIFECYCLE_H
#define ORIEL_RUNTIME_LIFECYCLE_H

#include "base/call.h"

void oriel_init(struct oriel_site site);
int oriel_init_thread(struct oriel_site site, int requested, int *provided);
void oriel_start_pes(struct oriel_site site, int ignored);
void oriel_finalize(struct oriel_site site);
_Noreturn void oriel_global_exit(struct oriel_site site, int status);

/* Arranges for MPI to end with the process. */
void oriel_watch_exit(void);

/* Another PE has called shmem_global_exit, and this one is about to be ended. */
void oriel_hear_global_exit(void);

/* Ends the job with the status of the shmem_global_exit that is under way. */
_Noreturn void oriel_finish_global_exit(void);

#endif
