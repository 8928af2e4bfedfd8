/* Distributed locks. */
#ifndef ORIEL_CORE_LOCK_H
#define ORIEL_CORE_LOCK_H

#include "base/call.h"

/* Locks are spread over the `count` PEs that have the variable. This is the rank of the one whose
 * copy holds the lock. */
static inline int oriel_lock_home_among(struct oriel_place lock, int count) {
    return (int)(lock.offset / sizeof(long) % (size_t)count);
}

/* Performs an oriel_lock_call. */
void oriel_lock_perform(struct oriel_call *call);

#endif
