/* Finds PEs that wait for each other. A PE is blocked while it has no work in flight, and each of
 * its threads waits in the library, polls in vain, or sleeps until another of them wakes it.
 * Blocked PEs publish what they wait for. A deadlock is a set in this wait-for graph that no PE
 * outside it could release.
 *
 * A PE's entry is cleared before any of its waits returns. Any waiting thread may call the last two
 * functions. */
#ifndef ORIEL_TOOLS_CHECK_DEADLOCK_DEADLOCK_H
#define ORIEL_TOOLS_CHECK_DEADLOCK_DEADLOCK_H

#include "base/wait.h"

/* Collective. Returns false if the system does not allow detection. */
bool oriel_deadlock_start(const struct oriel_call *call);
void oriel_deadlock_stop(const struct oriel_call *call);

void oriel_deadlock_pause(const struct oriel_wait *wait);
void oriel_deadlock_resume(struct oriel_wait *wait);

#endif
