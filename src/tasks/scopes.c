#include "tasks/scopes.h"

#include "tasks/idle.h"
#include "tasks/watch.h"

#include <stdlib.h>

enum {
    CREDIT_BATCH = 1 << 20,
    MAX_INTERRUPTED_JOINS = 64,
};

/* Joins that have stepped aside for new tasks. Each holds a stack, so their number is bounded. */
static atomic_int interrupted_joins;

static struct oriel_scope *top_scope(void) { return &oriel_comm_worker()->native.base.opened; }

static void open_scope(struct oriel_fiber *fiber, struct oriel_frame *frame) {
    frame->scope = &frame->opened;
    frame->credits = CREDIT_BATCH;
    atomic_store_explicit(&frame->opened.pending, CREDIT_BATCH, memory_order_relaxed);
    fiber->frame = frame;
}

void oriel_top_scope_open(struct oriel_fiber *main_program) {
    open_scope(main_program, &main_program->base);
    main_program->floor = &main_program->base;
}

static void take_credits(struct oriel_frame *frame) {
    frame->scope->pending += CREDIT_BATCH;
    frame->credits += CREDIT_BATCH;
}

/* A frame keeps its last credit, which holds the scope open while it runs. */
static inline struct oriel_scope *spend_credit(struct oriel_frame *frame) {
    if (frame->credits == 1) take_credits(frame);
    frame->credits--;
    return frame->scope;
}

struct oriel_scope *oriel_scope_add_task(struct oriel_fiber *fiber) {
    if (!oriel_runtime.launched) oriel_workers_launch();
    if (fiber) return spend_credit(fiber->frame);
    top_scope()->pending++;
    return top_scope();
}

void oriel_scope_settle(struct oriel_worker *worker, struct oriel_frame *frame) {
    struct oriel_scope *scope = frame->scope;
    int64_t credits = frame->credits;
    frame->credits = 0;
    if (atomic_fetch_sub(&scope->pending, credits) != credits) return;
    /* Threads that are no workers can make the top-level scope reach zero twice. */
    struct oriel_fiber *joiner = atomic_exchange(&scope->joiner, NULL);
    if (joiner) oriel_offer(worker, &joiner->runnable);
}

static inline bool is_joined(const struct oriel_frame *frame) {
    return atomic_load_explicit(&frame->opened.pending, memory_order_acquire) == frame->credits;
}

static void await_scope(struct oriel_fiber *left, void *argument) {
    struct oriel_frame *frame = argument;
    frame->opened.joiner = left;
    oriel_scope_settle(left->worker, frame);
}

static void suspend_in_join(struct oriel_fiber *fiber, struct oriel_frame *frame,
                            bool interrupted) {
    if (interrupted) interrupted_joins++;
    oriel_suspend(fiber, await_scope, frame);
    if (interrupted) interrupted_joins--;
    take_credits(frame);
}

/* Runs the scope's own tasks on top of the caller, who must wait for them anyway. Any other task
 * might block on something that only the caller will do. */
static inline __attribute__((always_inline)) void join(struct oriel_fiber *fiber,
                                                       struct oriel_frame *frame) {
    struct oriel_frame *floor = fiber->floor;
    fiber->floor = frame;
    while (!is_joined(frame)) {
        struct oriel_worker *worker = fiber->worker;
        struct oriel_task task;
        oriel_poll_if_due(fiber);
        bool interrupted =
            oriel_has_fresh_work(worker) && interrupted_joins < MAX_INTERRUPTED_JOINS;
        if (interrupted || oriel_has_resumed_work(worker) ||
            (uintptr_t)__builtin_frame_address(0) < fiber->nesting_limit ||
            !oriel_deque_pop(&worker->deque, &frame->opened, &task)) {
            suspend_in_join(fiber, frame, interrupted);
        } else {
            frame->credits++;
            oriel_run_task(fiber, frame, task);
        }
    }
    fiber->floor = floor;
}

void oriel_scopes_join(struct oriel_fiber *fiber, struct oriel_site site) {
    struct oriel_frame *innermost = fiber->frame;
    const struct oriel_frame *inherited = fiber->native ? NULL : fiber->floor;
    if (fiber->native) oriel_runtime.main_site = site;
    for (struct oriel_frame *frame = innermost; frame != inherited; frame = frame->outer)
        while (!is_joined(frame)) suspend_in_join(fiber, frame, false);
}

bool oriel_other_tasks_may_exist(const struct oriel_fiber *fiber) {
    if (!fiber->native) return true;
    for (const struct oriel_frame *frame = fiber->frame; frame; frame = frame->outer)
        if (!is_joined(frame)) return true;
    return false;
}

void oriel_fail_open_scope(void) {
    oriel_core->fail((struct oriel_site){.routine = "shmemx_task_scope_begin"},
                     "a task returned with a scope still open: end each scope with "
                     "shmemx_task_scope_end, in the task that began it");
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
    struct oriel_frame *outer = fiber->frame;
    if (!outer->inner) {
        outer->inner = oriel_core->allocate(1, sizeof *outer);
        outer->inner->outer = outer;
    }
    open_scope(fiber, outer->inner);
}

/* The tasks that a join runs have its caller's frames above them, and so its `catch` blocks. */
static void refuse_exception(const bool *joining) {
    if (*joining)
        oriel_core->fail((struct oriel_site){.routine = "shmemx_task_scope_end"},
                         "an exception left a task: catch it in the task");
}

void shmemx_task_scope_end(void) {
    struct oriel_fiber *fiber = scope_owner(ORIEL_TASK_SITE);
    struct oriel_frame *frame = fiber->frame;
    if (frame == fiber->floor)
        oriel_core->fail(
            ORIEL_TASK_SITE,
            "%s has no open scope: each end needs a shmemx_task_scope_begin of its own",
            fiber->native ? "the main program" : "this task");
    if (fiber->native) oriel_runtime.main_site = ORIEL_TASK_SITE;
    __attribute__((cleanup(refuse_exception), unused)) bool joining = true;
    join(fiber, frame);
    joining = false;
    fiber->frame = frame->outer;
}

struct queued_task {
    struct oriel_runnable runnable;
    shmemx_task_fn *body;
    void *data;
};

static void start_queued(void *argument) {
    struct queued_task queued = *(struct queued_task *)argument;
    free(argument);
    queued.body(queued.data);
}

static void spawn_queued(struct oriel_fiber *fiber, shmemx_task_fn *body, void *data,
                         struct oriel_worker *home) {
    struct queued_task *queued = oriel_core->allocate(1, sizeof *queued);
    *queued = (struct queued_task){
        .runnable = {.home = home, .task = {start_queued, queued, oriel_scope_add_task(fiber)}},
        .body = body,
        .data = data,
    };
    oriel_enqueue(&queued->runnable);
}

void shmemx_task_nbi(shmemx_task_fn *body, void *user_data) {
    struct oriel_fiber *fiber = oriel_tasks_enter(ORIEL_TASK_SITE);
    oriel_require_body(ORIEL_TASK_SITE, body);
    if (!fiber) {
        spawn_queued(NULL, body, user_data, NULL);
        return;
    }
    struct oriel_task task = {body, user_data, spend_credit(fiber->frame)};
    oriel_deque_push(&fiber->worker->deque, task);
    oriel_wake_one();
}

void shmemx_task_nbi_at(shmemx_task_fn *body, void *user_data, int worker) {
    struct oriel_fiber *fiber = oriel_tasks_enter(ORIEL_TASK_SITE);
    oriel_require_body(ORIEL_TASK_SITE, body);
    if (worker < 0 || worker >= oriel_runtime.worker_count)
        oriel_core->fail(ORIEL_TASK_SITE,
                         "worker is %d, but this PE has workers 0 to %d (see ORIEL_WORKERS)",
                         worker, oriel_runtime.worker_count - 1);
    spawn_queued(fiber, body, user_data, &oriel_runtime.workers[worker]);
}
