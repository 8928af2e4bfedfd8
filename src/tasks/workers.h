/* The workers and what they share. Worker 0, the communication worker, is the thread that called
 * shmem_init: it works whenever the main program blocks. The others start with the first task. */
#ifndef ORIEL_TASKS_WORKERS_H
#define ORIEL_TASKS_WORKERS_H

#include "tasks/deque.h"
#include "tasks/fiber.h"
#include "tasks/queue.h"

/* Suspended fibers are apart from new tasks, which would each need one more stack to block. */
struct oriel_inbox {
    _Alignas(ORIEL_TASK_CACHE_LINE) struct oriel_queue resumed;
    struct oriel_queue fresh;
};

struct oriel_spares {
    struct oriel_runnable *first;
    int count;
};

/* When a busy worker next looks at the watches. */
struct oriel_poll_timer {
    int countdown, stride; /* in tasks, so that short ones need not each read the clock */
    uint64_t read_ns, due_ns;
};

enum oriel_sleep { ORIEL_AWAKE, ORIEL_NAPPING, ORIEL_ASLEEP };

struct oriel_worker {
    struct oriel_deque deque;
    struct oriel_inbox inbox; /* work that only this worker may run */

    _Alignas(ORIEL_TASK_CACHE_LINE) int id;
    struct oriel_runnable *next; /* found by this worker, and run before all else */
    struct oriel_poll_timer poll;
    unsigned picks, victim;
    struct oriel_spares spares;
    struct oriel_fiber native; /* for worker 0, the main program */

    _Alignas(ORIEL_TASK_CACHE_LINE) atomic_bool idle;
    _Atomic enum oriel_sleep sleep;
    struct oriel_context *_Atomic context; /* stands in for the default one; may be NULL */
    pthread_mutex_t sleep_mutex;
    pthread_cond_t wake;
    pthread_t thread;
};

struct oriel_runtime {
    struct oriel_worker *workers;
    int worker_count;
    bool offload;
    bool oversubscribed;
    atomic_bool prepared, launched, stopping;
    atomic_int sleepers; /* one more until the launch, so that the first task goes to wake one */
    struct oriel_site main_site;                          /* where the main program last blocked */
    struct oriel_inbox inbox;                             /* work for any worker */
    _Alignas(ORIEL_TASK_CACHE_LINE) atomic_int transfers; /* tasks suspended on calls soon to end */
};

extern struct oriel_runtime oriel_runtime;

static inline struct oriel_worker *oriel_comm_worker(void) {
    return &oriel_runtime.workers[SHMEMX_COMM_WORKER];
}

/* Makes the calling thread worker 0 and opens the top-level scope. Starts no thread. */
void oriel_workers_prepare(struct oriel_site site);
void oriel_workers_launch(void);
void oriel_workers_stop(void);

/* The fiber of the calling task or main program. NULL on a thread that is no worker, in a
 * message's handler, and in the scheduler itself: such callers cannot be suspended. */
static inline struct oriel_fiber *oriel_task_fiber(void) {
    struct oriel_fiber *fiber = oriel_running_fiber;
    return fiber && fiber->frame ? fiber : NULL;
}

struct oriel_fiber *oriel_tasks_enter_slowly(struct oriel_site site);

/* The same for a public routine: ends the job unless the library is initialized. */
static inline struct oriel_fiber *oriel_tasks_enter(struct oriel_site site) {
    struct oriel_fiber *fiber = oriel_task_fiber();
    return fiber ? fiber : oriel_tasks_enter_slowly(site);
}

#endif
