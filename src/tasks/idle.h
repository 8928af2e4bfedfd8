/* What a worker does when it has no work: one polls the watches, and the others sleep. */
#ifndef ORIEL_TASKS_IDLE_H
#define ORIEL_TASKS_IDLE_H

#include "tasks/workers.h"

/* Returns when there may be work, or when the workers are stopping. */
void oriel_idle(struct oriel_worker *worker);

/* Returns whether the worker was sleeping. */
bool oriel_wake(struct oriel_worker *worker);
void oriel_wake_a_sleeper(void);

/* Wakes the workers that would not otherwise look at the watches again. */
void oriel_wake_watchers(void);

static inline void oriel_wake_one(void) {
    if (__builtin_expect(atomic_load(&oriel_runtime.sleepers), 0)) oriel_wake_a_sleeper();
}

#endif
