/* The loop that workers run, and the ways in which a fiber leaves its worker. */
#ifndef ORIEL_TASKS_SCHEDULER_SCHEDULER_H
#define ORIEL_TASKS_SCHEDULER_SCHEDULER_H

#include "tasks/scheduler/polling.h"

/* Lets the worker go on with other work. `then` sees to it that the fiber is queued again. */
void oriel_suspend(struct oriel_fiber *fiber, oriel_after_switch_fn *then, void *argument);

/* Suspends the fiber and queues it at once: for `worker`, or with NULL for any that may run it. */
void oriel_migrate(struct oriel_fiber *fiber, struct oriel_worker *worker);

void oriel_suspend_until(struct oriel_fiber *fiber, struct oriel_polled_wait *wait);
void oriel_suspend_for(struct oriel_fiber *fiber, uint64_t duration_ns);

/* Suspends the fiber until a scope that it has opened has no unfinished task. */
void oriel_suspend_in_join(struct oriel_fiber *fiber, struct oriel_scope_ref *ref);

/* Lets the worker do its other work first. */
void oriel_yield(struct oriel_fiber *fiber, struct oriel_site site);

#endif
