/* Fibers: stacks that can be suspended and resumed on any worker. Each pooled fiber runs the
 * scheduler's loop, and tasks run on top of that loop, so only a task that blocks costs a stack. */
#ifndef ORIEL_TASKS_FIBER_H
#define ORIEL_TASKS_FIBER_H

#include "tasks/stacks.h"

/* `pending` is the unfinished tasks plus the credits that frames hold. */
struct oriel_scope {
    _Atomic int64_t pending;
    struct oriel_fiber *_Atomic joiner;
};

/* A fiber's use of one scope. It takes credits from the scope in bulk, spends one on each task that
 * it makes, and earns one for each that it finishes, so workers seldom touch the shared count. */
struct oriel_frame {
    struct oriel_scope *scope;
    int64_t credits;
    struct oriel_frame *outer;
    struct oriel_frame *inner; /* kept for the next scope, once this one's has ended */
    struct oriel_scope opened; /* what `scope` points to, unless it is inherited */
};

/* Runs on the next fiber, once `left` is off its stack and so may be resumed. */
typedef void oriel_handover_fn(struct oriel_fiber *left, void *argument);

struct oriel_fiber {
    struct oriel_worker *worker;
    struct oriel_frame *frame; /* the innermost; NULL while no task is running */
    struct oriel_frame *floor; /* the frame that the running task began in */
    uintptr_t nesting_limit;   /* below this address, too little stack is left for another task */
    struct oriel_loop_range *ranges; /* the parts of parallel loops that it is running */
    struct oriel_frame base;
    struct oriel_runnable runnable;
    struct oriel_stack stack;
    bool native; /* a thread's own stack */
    void *context;
    void *sanitizer_state;
};

/* A function must not read this both before and after it suspends: the compiler would reuse the
 * first thread's address. */
extern _Thread_local struct oriel_fiber *oriel_running_fiber
    __attribute__((tls_model("initial-exec")));

/* Makes the calling thread's own stack a fiber. */
void oriel_fiber_adopt_thread(struct oriel_fiber *fiber, struct oriel_worker *worker);
void oriel_fiber_leave_thread(struct oriel_fiber *fiber);

/* A fiber that is parked in the scheduler's loop, or a new one that will enter it. */
struct oriel_fiber *oriel_fiber_take(struct oriel_worker *worker);
oriel_handover_fn oriel_fiber_park;

/* Frees the fibers that the worker has parked, and the shared pool. */
void oriel_fibers_free(struct oriel_worker *worker);

void oriel_fiber_switch(struct oriel_fiber *from, struct oriel_fiber *to, oriel_handover_fn *then,
                        void *argument);

#endif
