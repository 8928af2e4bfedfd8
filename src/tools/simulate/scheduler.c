#include "tools/simulate/scheduler.h"

#include "tools/common/python/stacks.h"
#include "tools/common/runtime.h"
#include "tools/simulate/deliveries.h"
#include "tools/simulate/inexact.h"
#include "tools/simulate/polling.h"
#include "tools/simulate/threads.h"
#include "tools/simulate/turns.h"
#include "tools/simulate/watchdog.h"

#include <shmem.h>

enum { LOOKS_AT_THREADS = 50, LOOK_NS = 10000000 };

static const struct oriel_policy *policy;
static atomic_bool started, pointers_taken;
static bool delays;

/* The call that this thread is taking through the schedule, and whether it is past the checker. */
static _Thread_local const struct oriel_call *current;
static _Thread_local bool performing;

/* The wait for a condition that this PE is blocked in, or NULL. */
static const struct oriel_wait *awaited_condition;

/* An idle OpenMP thread spins for a while before it parks. */
static bool other_threads_park(void) {
    for (int looks = 0; looks < LOOKS_AT_THREADS && !oriel_turns_released(); looks++) {
        if (!oriel_other_threads_run()) return true;
        oriel_sleep_ns(LOOK_NS);
    }
    return false;
}

static bool all_confirm(const struct oriel_call *call, bool confirms) {
    if (!confirms) oriel_give_up_schedule(ORIEL_INEXACT_THREAD_RUNS, call->site);
    return confirms && oriel_turns_confirm_deadlock();
}

/* Returns only if a thread may yet end a wait, or has done so before it parked. Testing a
 * condition again does no harm. */
static void report_deadlock(const struct oriel_call *call) {
    const struct oriel_wait *wait = awaited_condition;
    if (!all_confirm(call, other_threads_park()) ||
        !all_confirm(call, !wait || !wait->ready(wait->state)))
        return;
    current = NULL;
    oriel_runtime.notify(
        (struct oriel_event){ORIEL_EVENT_DEADLOCK, .blocked = {call, oriel_polled_in_vain()}});
}

/* Returns when the PE may take the step that it has asked for. */
static void await_turn(const struct oriel_call *call) {
    while (!oriel_turns_released()) {
        enum oriel_turn turn = oriel_turns_await(oriel_deliveries_due());
        if (turn == ORIEL_TURN_RUN) return;
        if (turn == ORIEL_TURN_DELIVER) oriel_deliver_next();
        if (turn == ORIEL_TURN_DEADLOCK) report_deadlock(call);
    }
    oriel_deliver_all();
}

static void await_delivery(const struct oriel_call *call) {
    oriel_turns_block(ORIEL_AWAITS_DELIVERY);
    await_turn(call);
}

static void await_deliveries(const struct oriel_call *call, struct oriel_selection selection) {
    while (oriel_deliveries_pending(selection)) await_delivery(call);
}

static void run_at(const struct oriel_call *call, uint64_t due) {
    oriel_turns_run_at(due);
    await_turn(call);
}

static void before_call(struct oriel_call *call) {
    run_at(call, policy->calls(call, oriel_turns_due()));
    uint64_t due = oriel_turns_due(), later = policy->performs ? policy->performs(call, due) : due;
    if (later != due) run_at(call, later);
    oriel_deliver_before(call, pointers_taken, await_deliveries);
    while (oriel_can_delay(call) && oriel_deliveries_full(policy->most_delayed)) {
        if (policy->delivers_early)
            oriel_deliver_next();
        else
            await_delivery(call);
    }
    const struct oriel_group *group = oriel_collective_group(call);
    if (!group) return;
    oriel_turns_arrive(group);
    await_turn(call);
}

static void after_lock_call(const struct oriel_lock_call *call) {
    oriel_runtime.notify((struct oriel_event){ORIEL_EVENT_LOCK_CALL, .call = &call->call});
    if (call->op == ORIEL_LOCK_CLEAR) oriel_turns_unlocked(call->place, oriel_turns_due());
}

/* The schedule ends when the last PE comes here. */
static void await_end(const struct oriel_call *call) {
    oriel_turns_block(ORIEL_FINISHED);
    await_turn(call);
}

static void after_call(const struct oriel_call *call) {
    if (call->kind == ORIEL_CALL_FINALIZE && ((const struct oriel_finalize_call *)call)->last) {
        await_end(call);
        return;
    }
    oriel_polls_count(call);
    if (call->kind == ORIEL_CALL_LOCK) after_lock_call((const void *)call);
    if (call->kind == ORIEL_CALL_ATOMIC && !oriel_can_delay(call))
        oriel_turns_wrote_to(((const struct oriel_atomic *)call)->target.pe, oriel_turns_due());
    run_at(call, policy->returns(call, oriel_turns_due()));
    oriel_watchdog_leave_call();
}

/* Gives up the schedule if the call means work beside the PE's one thread. */
static bool can_schedule(const struct oriel_call *call) {
    if (call->task || call->kind == ORIEL_CALL_TASKS)
        oriel_give_up_schedule(ORIEL_INEXACT_TASKS, call->site);
    else if (call->kind == ORIEL_CALL_MESSAGE)
        oriel_give_up_schedule(ORIEL_INEXACT_MESSAGES, call->site);
    else if (!oriel_on_scheduled_thread())
        oriel_give_up_schedule(ORIEL_INEXACT_THREAD_CALLS, call->site);
    if (!oriel_turns_released()) return true;
    oriel_deliver_all();
    return false;
}

/* A call inside another comes from a signal handler. */
void oriel_scheduler_take_call(struct oriel_call *call) {
    if (!started || current || !can_schedule(call)) {
        oriel_runtime.call_continue(call);
        return;
    }
    oriel_polls_suspend_trace();
    current = call;
    oriel_watchdog_enter_call(
        (struct oriel_site){call->site.routine, oriel_python_caller(call->site.caller)});
    before_call(call);
    oriel_runtime.call_continue(call);
    after_call(call);
    current = NULL;
    oriel_polls_resume_trace();
}

void oriel_scheduler_perform(struct oriel_call *call) {
    if (call != current) {
        oriel_runtime.call_continue(call);
    } else if (oriel_can_delay(call)) {
        oriel_deliveries_add(call, delays ? policy->issues(call, oriel_turns_due()) : 0);
    } else {
        if (oriel_is_fence(call)) oriel_deliveries_fence(call);
        performing = true;
        oriel_runtime.call_continue(call);
        performing = false;
    }
}

/* Returns false if the schedule is given up meanwhile. */
static bool await_condition(const struct oriel_wait *wait) {
    while (!oriel_turns_released()) {
        oriel_turns_block(ORIEL_AWAITS_WRITE);
        awaited_condition = wait;
        await_turn(wait->call);
        awaited_condition = NULL;
        if (wait->ready(wait->state)) return true;
    }
    return false;
}

/* All other waits end by themselves. So does that for a lock, once the PE has been woken. */
bool oriel_scheduler_pause(struct oriel_wait *wait) {
    const struct oriel_call *call = wait->call;
    const struct oriel_lock_call *lock = (const void *)call;
    if (call->kind == ORIEL_CALL_TASKS && started) can_schedule(call);
    if (call != current || !performing) return false;
    if (call->kind == ORIEL_CALL_CONDITION && wait->state == call) return await_condition(wait);
    if (call->kind == ORIEL_CALL_LOCK && lock->op == ORIEL_LOCK_SET && wait->rounds == 1) {
        oriel_turns_block_on_lock(lock->place);
        await_turn(call);
    }
    return false;
}

/* For what the program does that is no call. Returns with the turn, or false. */
static bool enter_event(const struct oriel_call *call) {
    if (!started || current || !can_schedule(call)) return false;
    current = call;
    oriel_watchdog_enter_call(call->site);
    run_at(call, oriel_turns_due());
    return true;
}

void oriel_scheduler_pointer_taken(void) {
    struct oriel_call call = {.kind = ORIEL_CALL_ORDER, .site = {"shmem_ptr", NULL}};
    if (atomic_exchange(&pointers_taken, true) || !enter_event(&call)) return;
    oriel_polls_pointer_taken();
    await_deliveries(&call, (struct oriel_selection){NULL, -1, true});
    oriel_watchdog_leave_call();
    current = NULL;
}

void oriel_scheduler_sleep_until(uint64_t due) {
    struct oriel_call call = {.kind = ORIEL_CALL_ORDER, .site = {"a sleep", NULL}};
    if (!enter_event(&call)) return;
    run_at(&call, due);
    oriel_watchdog_leave_call();
    current = NULL;
}

void oriel_scheduler_exit(const struct oriel_call *call) {
    if (current) oriel_turns_release(); /* a signal handler has left a call for good */
    if (!enter_event(call)) return;
    await_deliveries(call, ORIEL_ALL_DELAYED);
    await_end(call);
    current = NULL;
}

void oriel_scheduler_start(const struct oriel_call *call, const struct oriel_policy *chosen) {
    const struct oriel_job *job = oriel_runtime.job;
    policy = chosen;
    if (!oriel_turns_start(call, policy))
        oriel_fail(call->site,
                   "a schedule needs memory that all PEs share, and they cannot map any");
    /* The watchdog may have to deliver. */
    delays = oriel_tool_all_agree(call, !job->polls_mpi ||
                                            job->mpi_thread_level == SHMEM_THREAD_MULTIPLE);
    if (!delays && job->pe == 0)
        oriel_warn(call->site, "this schedule delays no operation: that needs MPI_THREAD_MULTIPLE, "
                               "which MPI did not give");
    oriel_schedule_this_thread();
    pointers_taken = false;
    oriel_polls_start();
    oriel_watchdog_start(call->site);
    started = true;
    run_at(call, policy->returns(call, 0));
    oriel_watchdog_leave_call();
}

void oriel_scheduler_stop(void) {
    started = false;
    oriel_polls_stop();
    oriel_watchdog_stop();
    oriel_deliveries_stop();
    oriel_turns_stop();
}
