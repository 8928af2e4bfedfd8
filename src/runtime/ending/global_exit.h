/* shmem_global_exit, and the calls that its exit handlers make. */
#ifndef ORIEL_RUNTIME_ENDING_GLOBAL_EXIT_H
#define ORIEL_RUNTIME_ENDING_GLOBAL_EXIT_H

#include "base/call.h"

_Noreturn void oriel_global_exit(struct oriel_site site, int status);

/* For init and finalize, which do nothing during a global exit: says whether one is under way, and
 * keeps every thread but the one that runs the handlers. */
bool oriel_global_exit_skips_call(void);

/* Whether some thread of this PE has called it. */
bool oriel_global_exit_under_way(void);

/* For when the exit handlers have run: ends the job if a global exit is under way. */
void oriel_global_exit_finish(void);

#endif
