/* The workers, their queues, and waking them. */
#ifndef ORIEL_TASKS_SCHEDULER_WORKERS_H
#define ORIEL_TASKS_SCHEDULER_WORKERS_H

#include "tasks/fibers/fiber.h"
#include "tasks/scheduler/deque.h"

#include <pthread.h>

/* First in, first out, and open to any thread, which a deque is not. */
struct oriel_queue {
    atomic_size_t length;
    struct oriel_list runnables;
    pthread_mutex_t mutex;
};

/* Resumed fibers run before unstarted tasks, since each task that starts and then blocks takes
 * another stack. */
struct oriel_run_queues {
    _Alignas(ORIEL_TASK_CACHE_LINE) struct oriel_queue resumed;
    struct oriel_queue unstarted;
};

/* When a busy worker next polls. */
struct oriel_poll_timer {
    int countdown, stride; /* in tasks, so that short ones need not each read the clock */
    uint64_t read_ns, due_ns;
};

enum oriel_sleep { ORIEL_AWAKE, ORIEL_TIMED_SLEEP, ORIEL_ASLEEP };

struct oriel_worker {
    struct oriel_deque deque;
    struct oriel_run_queues pinned;

    _Alignas(ORIEL_TASK_CACHE_LINE) int id;
    int number;                  /* as the program sees it: a stand-in for worker 0 differs */
    struct oriel_runnable *next; /* found by this worker, and run before all else */
    struct oriel_poll_timer poll;
    unsigned picks, victim;
    struct oriel_fiber_pool pool;
    struct oriel_fiber native; /* for worker 0, the main program */

    _Alignas(ORIEL_TASK_CACHE_LINE) atomic_bool idle;
    _Atomic enum oriel_sleep sleep;
    struct oriel_context *_Atomic context; /* stands in for the default one; may be NULL */
    pthread_mutex_t sleep_mutex;
    pthread_cond_t wake;
    pthread_t thread;
};

extern struct oriel_tasks {
    struct oriel_worker *workers;
    atomic_int worker_count, numbered_workers; /* with a stand-in, and without */
    bool offload;                              /* worker 0 makes all calls */
    bool worker_contexts;                      /* each worker but worker 0 has a context */
    atomic_bool prepared, launched, stopping;
    atomic_int sleepers;
    struct oriel_site main_site; /* where the main program last blocked */
    struct oriel_run_queues unpinned;
    _Alignas(ORIEL_TASK_CACHE_LINE) atomic_int transfers;
} oriel_tasks;

static inline struct oriel_worker *oriel_comm_worker(void) {
    return &oriel_tasks.workers[SHMEMX_COMM_WORKER];
}

/* Names the worker to the race detector. */
static inline struct oriel_worker *oriel_numbered_worker(const struct oriel_fiber *fiber) {
    return &oriel_tasks.workers[fiber->worker->number];
}

static inline bool oriel_oversubscribed(void) {
    return oriel_core->job->crowded || oriel_tasks.numbered_workers > oriel_core->job->cores;
}

static inline void oriel_set_blocking_site(const struct oriel_fiber *fiber,
                                           struct oriel_site site) {
    if (fiber->native) oriel_tasks.main_site = site;
}

/* Marks the worker as awake. Returns false if it was already. Any thread may call these three. */
bool oriel_clear_sleep(struct oriel_worker *worker);
bool oriel_wake(struct oriel_worker *worker);
void oriel_wake_a_sleeper(void);

static inline void oriel_wake_one(void) {
    if (__builtin_expect(atomic_load(&oriel_tasks.sleepers), 0)) oriel_wake_a_sleeper();
}

static inline void oriel_push_task(struct oriel_worker *worker, struct oriel_task task) {
    oriel_deque_push(&worker->deque, task);
    oriel_wake_one();
}

/* Queues work for `worker`, or with NULL for any that may run it, and wakes one. Any thread may
 * call it. */
void oriel_enqueue(struct oriel_runnable *runnable, struct oriel_worker *worker);

/* Lets a worker that is about to choose its next work keep this for itself, which saves waking
 * another. If it cannot, the work is queued. */
void oriel_keep_or_enqueue(struct oriel_worker *worker, struct oriel_runnable *runnable);

/* May find nothing when another thread is using a queue. A task from a deque is put in `room`. */
struct oriel_runnable *oriel_pick_work(struct oriel_worker *worker, struct oriel_runnable *room)
    __attribute__((nonnull));

/* Counts the tasks that are suspended in calls that will end without help from other tasks. While
 * there are many, workers start no new tasks, so that a million communicating tasks need few
 * stacks. */
void oriel_transfer_begin(void);
void oriel_transfer_end(void);

bool oriel_has_work(struct oriel_worker *worker);

/* Any thread may ask this. */
bool oriel_has_unpinned_work(void);

static inline bool oriel_has_resumed_work(struct oriel_worker *worker) {
    return worker->next || worker->pinned.resumed.length || oriel_tasks.unpinned.resumed.length;
}

static inline bool oriel_has_queued_tasks(struct oriel_worker *worker) {
    return worker->pinned.unstarted.length || oriel_tasks.unpinned.unstarted.length;
}

#endif
