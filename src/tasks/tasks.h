/* The task library, AsyncSHMEM: work-stealing workers run tasks on fibers, and a task that blocks
 * in an OpenSHMEM call is suspended while its worker goes on.
 *
 * Invariants
 * - Worker 0 is the thread that called shmem_init. The main program is its native fiber, and never
 *   moves. Tasks run only on pooled fibers, whose stacks have guards.
 * - A fiber is put where others can find it only after the switch away from it.
 * - A scope's count is not zero while one of its tasks is unfinished or could make another.
 * - Nothing switches fibers inside a poll, so a message's handler ends on the stack where it began.
 *
 * Threads. Any thread may make tasks and use promises. A function that takes a fiber must be called
 * on that fiber, and one that takes a worker on that worker, unless it says otherwise.
 *
 * Each file calls only those after it: promises, when, scopes; spawn; hook; lifecycle, locks,
 * worker_contexts; scheduler; idle, loops; polling; actors, workers; fiber, deque; stacks; tasks.
 */
#ifndef ORIEL_TASKS_TASKS_H
#define ORIEL_TASKS_TASKS_H

#include "base/list.h"
#include "runtime/companions.h"

#include <shmemx.h>

#define ORIEL_TASK_SITE ((struct oriel_site){__func__, __builtin_return_address(0)})

/* For faults that belong to no one call. */
#define ORIEL_SCHEDULER_SITE ((struct oriel_site){.routine = "tasks"})

enum { ORIEL_TASK_CACHE_LINE = 64 };

extern const struct oriel_core *oriel_core;

struct oriel_task {
    shmemx_task_fn *body;
    void *data;
    struct oriel_scope *scope;
};

/* An entry of a queue: a suspended fiber, or else a task that has not begun. */
struct oriel_runnable {
    struct oriel_link link;
    struct oriel_worker *pinned_to; /* the only worker that may run it, or NULL */
    struct oriel_fiber *fiber;
    struct oriel_task task;
};

_Noreturn void oriel_fail_open_scope(void);

#endif
