/* Fibers: stacks that can be suspended and resumed on any worker. Each pooled fiber runs the
 * scheduler's loop, and tasks run on top of that loop, so only a task that blocks costs a stack. */
#ifndef ORIEL_TASKS_FIBERS_FIBER_H
#define ORIEL_TASKS_FIBERS_FIBER_H

#include "tasks/constructs/scopes.h"
#include "tasks/fibers/stacks.h"

struct oriel_fiber {
    struct oriel_runnable runnable;
    struct oriel_worker *worker;
    struct oriel_scope_ref *innermost;  /* NULL while no task is running */
    struct oriel_scope_ref *task_scope; /* the innermost when the running task began */
    struct oriel_scope_ref outermost;
    uintptr_t nesting_limit; /* below this address, too little stack is left for another task */
    struct oriel_loop_range *ranges; /* the parts of parallel loops that it is running */
    struct oriel_stack stack;
    bool native; /* a thread's own stack */
    void (*entry)(struct oriel_fiber *fiber);
    void *saved_state;
    void *sanitizer_state;
};

struct oriel_fiber_pool {
    struct oriel_list fibers;
    int count;
};

/* A function must not read this both before and after it suspends: the compiler would reuse the
 * first thread's address. */
extern _Thread_local struct oriel_fiber *oriel_running_fiber
    __attribute__((tls_model("initial-exec")));

/* The fiber of the calling task or main program. NULL on a thread that is no worker, in a
 * message's handler, and in the scheduler itself: such callers cannot be suspended. */
static inline struct oriel_fiber *oriel_task_fiber(void) {
    struct oriel_fiber *fiber = oriel_running_fiber;
    return fiber && fiber->innermost ? fiber : NULL;
}

/* False only for the main program, when it has no unfinished task. */
static inline bool oriel_other_tasks_may_exist(const struct oriel_fiber *fiber) {
    if (!fiber->native) return true;
    for (const struct oriel_scope_ref *ref = fiber->innermost; ref; ref = ref->outer)
        if (!oriel_scope_is_done(ref)) return true;
    return false;
}

static inline void oriel_run_task(struct oriel_fiber *fiber, const struct oriel_scope_ref *ref,
                                  struct oriel_task task) {
    task.body(task.data);
    if (fiber->innermost != ref) oriel_fail_open_scope();
}

/* Runs on the next fiber, once `left` is off its stack and so may be resumed. */
typedef void oriel_after_switch_fn(struct oriel_fiber *left, void *argument);

void oriel_fiber_switch(struct oriel_fiber *from, struct oriel_fiber *to,
                        oriel_after_switch_fn *then, void *argument);

/* Makes the calling thread's own stack a fiber. */
void oriel_fiber_adopt_thread(struct oriel_fiber *fiber, struct oriel_worker *worker);
void oriel_fiber_leave_thread(struct oriel_fiber *fiber);

/* A parked fiber, from the worker's pool or the shared one, or a new one that will call `entry`. */
struct oriel_fiber *oriel_fiber_take(struct oriel_fiber_pool *own,
                                     void (*entry)(struct oriel_fiber *fiber));

/* Its argument is the worker's pool. */
oriel_after_switch_fn oriel_fiber_park;

/* Frees the fibers of that pool and of the shared one. */
void oriel_fibers_free(struct oriel_fiber_pool *own);

void oriel_fibers_start(void);

#endif
