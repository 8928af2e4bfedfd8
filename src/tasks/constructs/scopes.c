/* Beginning and ending scopes. */
#include "tasks/scheduler/scheduler.h"
#include "tasks/shmem/actors.h"
#include "tasks/shmem/hook.h"

enum { MAX_INTERRUPTED_JOINS = 64 };

/* Counts the joins that were suspended to let queued tasks start. Their number is limited, since
 * each holds a stack. */
static atomic_int interrupted_joins;

/* Runs the scope's own tasks on the caller's stack, since the caller must wait for them anyway. It
 * runs no other task, which might wait for something that only the caller will do. */
static inline __attribute__((always_inline)) void join(struct oriel_fiber *fiber,
                                                       struct oriel_scope_ref *ref) {
    struct oriel_scope_ref *task_scope = fiber->task_scope;
    fiber->task_scope = ref;
    while (!oriel_scope_is_done(ref)) {
        struct oriel_worker *worker = fiber->worker;
        struct oriel_task task;
        oriel_poll_if_due(fiber);
        bool interrupted =
            oriel_has_queued_tasks(worker) && interrupted_joins < MAX_INTERRUPTED_JOINS;
        if (interrupted || oriel_has_resumed_work(worker) ||
            (uintptr_t)__builtin_frame_address(0) < fiber->nesting_limit ||
            !oriel_deque_pop(&worker->deque, &ref->opened, &task)) {
            if (interrupted) interrupted_joins++;
            oriel_suspend_in_join(fiber, ref);
            if (interrupted) interrupted_joins--;
        } else {
            ref->weight++;
            oriel_run_task(fiber, ref, task);
        }
    }
    fiber->task_scope = task_scope;
}

static inline struct oriel_fiber *scope_owner(struct oriel_site site) {
    struct oriel_fiber *fiber = oriel_tasks_enter(site);
    if (!fiber)
        oriel_core->fail(site, "only a task, or the thread that called shmem_init, can have a "
                               "scope: wait on a future instead");
    return fiber;
}

void shmemx_task_scope_begin(void) {
    struct oriel_fiber *fiber = scope_owner(ORIEL_TASK_SITE);
    struct oriel_scope_ref *outer = fiber->innermost;
    if (!outer->inner) {
        outer->inner = oriel_core->allocate(1, sizeof *outer);
        outer->inner->outer = outer;
    }
    oriel_scope_open(outer->inner);
    fiber->innermost = outer->inner;
}

/* A join runs tasks on its caller's stack. An exception that leaves such a task must not reach the
 * caller's `catch`. */
static void refuse_exception(const bool *joining) {
    if (*joining)
        oriel_core->fail((struct oriel_site){.routine = "shmemx_task_scope_end"},
                         "an exception left a task: catch it in the task");
}

void shmemx_task_scope_end(void) {
    struct oriel_fiber *fiber = scope_owner(ORIEL_TASK_SITE);
    struct oriel_scope_ref *ref = fiber->innermost;
    if (ref == fiber->task_scope)
        oriel_core->fail(
            ORIEL_TASK_SITE,
            "%s has no open scope: each end needs a shmemx_task_scope_begin of its own",
            fiber->native ? "the main program" : "this task");
    oriel_set_blocking_site(fiber, ORIEL_TASK_SITE);
    __attribute__((cleanup(refuse_exception), unused)) bool joining = true;
    oriel_happens_before(oriel_numbered_worker(fiber));
    join(fiber, ref);
    oriel_happens_after(ref->scope);
    joining = false;
    fiber->innermost = ref->outer;
}
