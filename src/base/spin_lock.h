/* A lock for where a mutex will not do: in memory that PEs share, or for callers that have other
 * work to do while it is held. Zeroed, it is free. */
#ifndef ORIEL_BASE_SPIN_LOCK_H
#define ORIEL_BASE_SPIN_LOCK_H

#include "base/clock.h"
#include "base/job.h"

#include <sched.h>
#include <stdatomic.h>

struct oriel_spin_lock {
    atomic_bool held;
};

static inline bool oriel_spin_try_lock(struct oriel_spin_lock *lock) {
    return !atomic_load_explicit(&lock->held, memory_order_relaxed) &&
           !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

/* Makes no progress meanwhile, so the holder must not wait for this PE. */
static inline void oriel_spin_lock_in(const struct oriel_job *job, struct oriel_spin_lock *lock) {
    enum { SPINS = 200, YIELDS = 2000, SLEEP_NS = 50000 };
    for (unsigned rounds = job->crowded ? SPINS : 0; !oriel_spin_try_lock(lock);) {
        if (rounds > SPINS + YIELDS)
            oriel_sleep_ns(SLEEP_NS);
        else if (rounds++ > SPINS)
            sched_yield();
    }
}

static inline void oriel_spin_lock(struct oriel_spin_lock *lock) {
    oriel_spin_lock_in(&oriel_job, lock);
}

static inline void oriel_spin_unlock(struct oriel_spin_lock *lock) {
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
