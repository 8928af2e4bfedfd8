/* Takes each of the program's calls through the schedule. A PE may lose the turn before a call and
 * after it. It is blocked in the terms of OpenSHMEM: by a condition, a lock, a quiet or a
 * collective. So the library's and the checker's own waits never show in a schedule. */
#ifndef ORIEL_TOOLS_SIMULATE_SCHEDULER_H
#define ORIEL_TOOLS_SIMULATE_SCHEDULER_H

#include "base/wait.h"
#include "tools/simulate/policy.h"

/* Collective. Starting returns with the PE's first turn. */
void oriel_scheduler_start(const struct oriel_call *call, const struct oriel_policy *chosen);
void oriel_scheduler_stop(void);

/* The hook's members, for the slots before and after the checker's. */
void oriel_scheduler_take_call(struct oriel_call *call);
void oriel_scheduler_perform(struct oriel_call *call);
bool oriel_scheduler_pause(struct oriel_wait *wait);

void oriel_scheduler_pointer_taken(void);
void oriel_scheduler_sleep_until(uint64_t due);
void oriel_scheduler_exit(const struct oriel_call *call);

#endif
