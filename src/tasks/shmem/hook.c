#include "tasks/shmem/hook.h"

#include "core/team.h"
#include "tasks/lifecycle.h"
#include "tasks/scheduler/scheduler.h"
#include "tasks/scheduler/waiting_threads.h"
#include "tasks/shmem/actors.h"
#include "tasks/shmem/locks.h"
#include "tasks/shmem/worker_contexts.h"

struct oriel_fiber *oriel_tasks_enter_slowly(struct oriel_site site) {
    if (oriel_core->job->phase != ORIEL_RUNNING) oriel_core->fail_not_running(site);
    if (!oriel_tasks.prepared) oriel_workers_prepare_late(site);
    return oriel_task_fiber();
}

/* The task itself goes to the communication worker, so the call needs no second stack. */
static void offload(struct oriel_fiber *fiber, struct oriel_call *call) {
    struct oriel_worker *comm = oriel_comm_worker();
    struct oriel_worker *origin = fiber->worker, *pinned_to = fiber->runnable.pinned_to;
    fiber->runnable.pinned_to = comm;
    if (origin != comm) {
        oriel_transfer_begin();
        oriel_migrate(fiber, comm);
        oriel_transfer_end();
    }
    oriel_core->call_continue(call);
    fiber->runnable.pinned_to = pinned_to;

    if (origin != comm) {
        oriel_migrate(fiber, origin->idle && origin->number == origin->id ? origin : NULL);
        return;
    }
    /* A task that calls in a loop must not keep the other tasks' calls waiting. */
    oriel_poll_if_due(fiber);
    if (comm->next || comm->pinned.resumed.length) oriel_migrate(fiber, NULL);
}

/* Even a job on one host sends MPI messages for a team that has no place in shared memory. */
static bool needs_comm_worker(const struct oriel_call *call) {
    if (oriel_tasks.offload) return true;
    if (oriel_core->job->mpi_thread_level == SHMEM_THREAD_MULTIPLE) return false;
    switch (call->kind) {
    case ORIEL_CALL_COLLECTIVE:
        return !((const struct oriel_collective *)call)->group->in_shared_memory;
    case ORIEL_CALL_TEAM:
        return !((const struct oriel_team_call *)call)->team->group.in_shared_memory;
    case ORIEL_CALL_HEAP:
    case ORIEL_CALL_FINALIZE: return !oriel_core->world()->in_shared_memory;
    default: return false;
    }
}

static void issue(struct oriel_fiber *fiber, struct oriel_call *call) {
    oriel_worker_contexts_apply(call);
    if (fiber && needs_comm_worker(call))
        offload(fiber, call);
    else
        oriel_core->call_continue(call);
}

static void issue_lock_call(struct oriel_fiber *fiber, struct oriel_lock_call *call) {
    if (fiber && call->op == ORIEL_LOCK_SET) oriel_lock_queue_enter(fiber, call->lock);
    if (fiber && call->op == ORIEL_LOCK_TEST && !oriel_lock_queue_try(call->lock)) {
        call->acquired = false;
        oriel_yield(fiber, call->call.site);
        return;
    }
    issue(fiber, &call->call);
    if (call->op == ORIEL_LOCK_CLEAR || (fiber && call->op == ORIEL_LOCK_TEST && !call->acquired))
        oriel_lock_queue_leave(call->lock);
}

static void check_last_finalize(const struct oriel_fiber *fiber, struct oriel_site site) {
    if (!fiber || !fiber->native)
        oriel_core->fail(site,
                         "called in %s, but it must be called by the thread that called "
                         "shmem_init; shmem_global_exit ends the job from anywhere",
                         fiber ? "a task" : "another thread");
    if (fiber->innermost != fiber->task_scope)
        oriel_core->fail(site, "a task scope is still open: each shmemx_task_scope_begin needs a "
                               "shmemx_task_scope_end");
}

static bool joins_tasks(const struct oriel_call *call) {
    if (call->kind != ORIEL_CALL_COLLECTIVE) return call->kind == ORIEL_CALL_FINALIZE;
    const struct oriel_collective *collective = (const struct oriel_collective *)call;
    return collective->op == ORIEL_BARRIER && collective->group == oriel_core->world();
}

/* The main program waits for all its open scopes, the top-level one too. A task waits only for
 * those that it opened itself. */
static void join_open_scopes(struct oriel_fiber *fiber) {
    const struct oriel_scope_ref *inherited = fiber->native ? NULL : fiber->task_scope;
    for (struct oriel_scope_ref *ref = fiber->innermost; ref != inherited; ref = ref->outer) {
        while (!oriel_scope_is_done(ref)) oriel_suspend_in_join(fiber, ref);
        oriel_happens_after(ref->scope);
    }
}

static void on_call(struct oriel_call *call) {
    struct oriel_fiber *fiber = oriel_task_fiber();
    call->task = fiber;
    bool last = call->kind == ORIEL_CALL_FINALIZE && ((struct oriel_finalize_call *)call)->last;
    if (last && oriel_tasks.prepared) check_last_finalize(fiber, call->site);
    if (!oriel_tasks.launched) {
        oriel_core->call_continue(call);
        return;
    }
    if (fiber) oriel_set_blocking_site(fiber, call->site);
    if (fiber && joins_tasks(call)) join_open_scopes(fiber);
    if (call->kind == ORIEL_CALL_LOCK)
        issue_lock_call(fiber, (struct oriel_lock_call *)call);
    else
        issue(fiber, call);
}

static bool can_suspend(void) {
    const struct oriel_fiber *fiber = oriel_task_fiber();
    return fiber && oriel_other_tasks_may_exist(fiber);
}

/* A wait on one word can be polled without a visit to the waiting task's stack. */
static struct oriel_word_test word_test_of(const struct oriel_wait *wait) {
    const struct oriel_condition *condition = wait->state;
    if (wait->call->kind != ORIEL_CALL_CONDITION || wait->state != wait->call ||
        condition->count != 1 || condition->status || condition->values)
        return (struct oriel_word_test){0};
    return (struct oriel_word_test){condition->words, condition->value, condition->type,
                                    condition->cmp};
}

/* Testing a remote lock blocks, so a worker's poll cannot do it. Instead the task sleeps and tests
 * in turn. */
static void wait_for_remote_lock(struct oriel_fiber *fiber, struct oriel_wait *wait) {
    uint64_t start = oriel_core->now_ns();
    do {
        oriel_suspend_for(fiber, oriel_core->wait_prepare_sleep(oriel_core->now_ns() - start));
    } while (!wait->ready(wait->state));
}

static bool on_pause(struct oriel_wait *wait) {
    enum oriel_call_kind kind = wait->call->kind;
    if (!oriel_running_fiber && (kind == ORIEL_CALL_CONDITION || kind == ORIEL_CALL_LOCK))
        oriel_thread_polled();
    if (kind == ORIEL_CALL_INIT || !can_suspend()) return false;
    struct oriel_fiber *fiber = oriel_task_fiber();
    if (kind == ORIEL_CALL_LOCK && !wait->polls_mpi && oriel_core->job->polls_mpi) {
        wait_for_remote_lock(fiber, wait);
        return true;
    }
    bool is_transfer =
        kind == ORIEL_CALL_TRANSFER || kind == ORIEL_CALL_ATOMIC || kind == ORIEL_CALL_ORDER;
    struct oriel_polled_wait polled = {
        .test = word_test_of(wait), .ready = wait->ready, .state = wait->state};
    if (is_transfer) oriel_transfer_begin();
    oriel_suspend_until(fiber, &polled);
    if (is_transfer) oriel_transfer_end();
    return true;
}

static void on_polled(const struct oriel_call *call) {
    struct oriel_fiber *fiber = oriel_task_fiber();
    if (!oriel_running_fiber) oriel_thread_polled();
    if (fiber) oriel_yield(fiber, call->site);
}

/* Handlers run on the stack of whichever task happens to poll. This hides that task, so that they
 * neither suspend it nor add tasks to its scopes. */
static bool run_poller(bool (*poller)(void)) {
    struct oriel_fiber *fiber = oriel_task_fiber();
    if (!fiber) return poller();
    struct oriel_scope_ref *innermost = fiber->innermost;
    fiber->innermost = NULL;
    bool worked = poller();
    fiber->innermost = innermost;
    return worked;
}

static int thread_level(void) {
    bool direct = oriel_core->settings->task_comm.value == ORIEL_TASK_COMM_DIRECT;
    return direct ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_FUNNELED;
}

static bool sees_every_call(void) {
    return oriel_tasks.prepared && (oriel_tasks.offload || oriel_core->job->polls_mpi);
}

static void on_stop(const struct oriel_call *call) {
    struct oriel_fiber *fiber = oriel_task_fiber();
    if (!fiber) return; /* another thread is ending the process */
    if (oriel_other_tasks_may_exist(fiber))
        oriel_core->fail(call->site, "the program is exiting with tasks unfinished: call "
                                     "shmem_finalize, which waits for them, or shmem_global_exit");
    oriel_workers_stop();
}

static void on_event(struct oriel_event *event) {
    if (event->kind == ORIEL_EVENT_PREPARE && event->needs.thread_level < thread_level())
        event->needs.thread_level = thread_level();
    if (event->kind == ORIEL_EVENT_START) oriel_workers_prepare(event->call->site);
    if (event->kind == ORIEL_EVENT_STOP) on_stop(event->call);
}

__attribute__((constructor(200))) static void attach(void) {
    static const struct oriel_hook hook = {
        .call = on_call,
        .sees_every_call = sees_every_call,
        .pause = on_pause,
        .polled = on_polled,
        .event = on_event,
    };
    oriel_core = shmemx_oriel_services(ORIEL_INTERFACE_VERSION);
    oriel_core->attach_tasks(&hook, can_suspend, run_poller);
}
