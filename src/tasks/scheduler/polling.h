/* Waits for events that wake nobody, such as a store from another PE. An idle worker polls them all
 * the time; a busy one polls between tasks, for a fixed share of its time. */
#ifndef ORIEL_TASKS_SCHEDULER_POLLING_H
#define ORIEL_TASKS_SCHEDULER_POLLING_H

#include "base/wait.h"
#include "core/conditions.h"
#include "tasks/scheduler/workers.h"

struct oriel_word_test {
    const void *word; /* NULL for no test */
    uint64_t value;
    oriel_type type;
    int cmp;
};

/* Ends when the test holds and then `ready` says so. Either may be left out. */
struct oriel_polled_wait {
    struct oriel_word_test test;
    oriel_ready_fn *ready;
    void *state;
    struct oriel_runnable *runnable;
    struct oriel_polled_wait *next;
};

enum oriel_polled_by {
    ORIEL_BY_ANY_WORKER,
    ORIEL_BY_COMM_WORKER, /* for work that is pinned to it, whose `ready` may call MPI */
};

/* The number of waits, plus one if busy workers must poll MPI because no progress thread does. */
extern atomic_size_t oriel_reasons_to_poll;

static inline bool oriel_word_test_holds(const struct oriel_word_test *test) {
    return oriel_compare(oriel_read_word(test->word, test->type), test->cmp, test->value,
                         test->type);
}

void oriel_polling_start(void);
void oriel_polling_stop(void);

/* Queues the wait's runnable once it ends. Any thread may call it. */
void oriel_polling_add(struct oriel_polled_wait *wait);
size_t oriel_polled_waits(enum oriel_polled_by by);

/* Polls MPI and the waits that this worker may. Returns whether anything happened. */
bool oriel_poll(struct oriel_worker *worker);
void oriel_poll_on_timer(struct oriel_fiber *fiber);

/* A task that this resumes may be put in the worker's `next`, so the caller must look there. */
static inline void oriel_poll_if_due(struct oriel_fiber *fiber) {
    if (atomic_load_explicit(&oriel_reasons_to_poll, memory_order_relaxed) &&
        --fiber->worker->poll.countdown <= 0)
        oriel_poll_on_timer(fiber);
}

/* Makes the worker read the clock after each task again. Call it when the next tasks may take much
 * longer than the last ones. */
static inline void oriel_poll_timer_reset(struct oriel_worker *worker) {
    worker->poll.countdown = worker->poll.stride = 1;
}

#endif
