/* Which work a worker does next, and how a fiber leaves its worker and gets one again. */
#ifndef ORIEL_TASKS_SCHEDULER_H
#define ORIEL_TASKS_SCHEDULER_H

#include "tasks/workers.h"

/* The loop of every pooled fiber. */
_Noreturn void oriel_schedule(struct oriel_fiber *fiber);

/* Lets the worker go on with other work. `then` sees to it that the fiber is queued again. */
void oriel_suspend(struct oriel_fiber *fiber, oriel_handover_fn *then, void *argument);

/* Suspends the fiber and queues it at once: for `worker`, or with NULL for any that may run it. */
void oriel_move(struct oriel_fiber *fiber, struct oriel_worker *worker);

/* Queues work, and wakes a worker for it. Any thread may call these. */
void oriel_enqueue(struct oriel_runnable *runnable);
void oriel_release_task(struct oriel_runnable *runnable);

/* For a worker that is about to choose its next work: keeps this for it if it can, which saves
 * waking another. */
void oriel_offer(struct oriel_worker *worker, struct oriel_runnable *runnable);

/* Counts the tasks that are suspended on calls that end with no help from other tasks. While there
 * are many, workers start no more, so that a million communicating tasks need few stacks. */
void oriel_transfer_begin(void);
void oriel_transfer_end(void);

bool oriel_has_work(struct oriel_worker *worker);

static inline bool oriel_has_resumed_work(struct oriel_worker *worker) {
    return worker->next || !oriel_queue_is_empty(&worker->inbox.resumed) ||
           !oriel_queue_is_empty(&oriel_runtime.inbox.resumed);
}

static inline bool oriel_has_fresh_work(struct oriel_worker *worker) {
    return !oriel_queue_is_empty(&worker->inbox.fresh) ||
           !oriel_queue_is_empty(&oriel_runtime.inbox.fresh);
}

#endif
