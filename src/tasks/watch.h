/* Work that waits for something that wakes nobody, such as a store from another PE. An idle worker
 * polls it all the time; a busy one polls between tasks, for a fixed share of its time. */
#ifndef ORIEL_TASKS_WATCH_H
#define ORIEL_TASKS_WATCH_H

#include "base/wait.h"
#include "core/conditions.h"
#include "tasks/workers.h"

struct oriel_word_test {
    const void *word; /* NULL for no test */
    uint64_t value;
    oriel_type type;
    int cmp;
};

/* Fires when the test holds and then `ready` says so. Either may be left out. */
struct oriel_task_watch {
    struct oriel_word_test test;
    oriel_ready_fn *ready;
    void *state;
    struct oriel_runnable *runnable;
    struct oriel_task_watch *next;
};

enum oriel_watch_list {
    ORIEL_WATCH_SHARED,
    ORIEL_WATCH_COMM, /* of fibers bound to the communication worker, whose `ready` may call MPI */
    ORIEL_WATCH_LISTS,
};

/* The watches, plus one if busy workers must poll MPI because no progress thread does. */
extern atomic_size_t oriel_reasons_to_poll;

static inline bool oriel_word_test_holds(const struct oriel_word_test *test) {
    return oriel_compare(oriel_read_word(test->word, test->type), test->cmp, test->value,
                         test->type);
}

void oriel_watches_start(void);
void oriel_watches_stop(void);
void oriel_watch_add(enum oriel_watch_list which, struct oriel_task_watch *watch);
size_t oriel_watch_count(enum oriel_watch_list list);

/* Suspends the fiber until the watch fires. */
void oriel_watch_await(struct oriel_fiber *fiber, struct oriel_task_watch *watch);

/* Lets the worker do its other work first. */
void oriel_yield(struct oriel_fiber *fiber, struct oriel_site site);

/* Polls MPI and the watches that this worker may. Returns whether anything happened. */
bool oriel_poll(struct oriel_worker *worker);
void oriel_poll_on_timer(struct oriel_fiber *fiber);

/* What this finds may be left in the worker's `next`, so the caller must look there. */
static inline void oriel_poll_if_due(struct oriel_fiber *fiber) {
    if (atomic_load_explicit(&oriel_reasons_to_poll, memory_order_relaxed) &&
        --fiber->worker->poll.countdown <= 0)
        oriel_poll_on_timer(fiber);
}

/* For when the next tasks may be much longer than the last. */
static inline void oriel_poll_timer_reset(struct oriel_worker *worker) {
    worker->poll.countdown = worker->poll.stride = 1;
}

#endif
