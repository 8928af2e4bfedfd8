/* Ending the whole job from one PE, without losing what any PE has written. */
#ifndef ORIEL_RUNTIME_ENDING_ABORT_H
#define ORIEL_RUNTIME_ENDING_ABORT_H

#include <stdbool.h>

_Noreturn void oriel_end_job(int status, bool is_global_exit);

/* The same for _exit, which leaves this PE's own streams as they are. */
_Noreturn void oriel_end_job_unflushed(int status);

/* Whether this thread, wherever it was when the job began to end, may call MPI. */
bool oriel_may_call_mpi(void);

#endif
