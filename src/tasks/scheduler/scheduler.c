#include "tasks/scheduler/scheduler.h"

#include "tasks/constructs/loops.h"
#include "tasks/scheduler/idle.h"
#include "tasks/shmem/actors.h"

#include <sched.h>

/* Returns the reference's weight to its scope. If that ends the scope, resumes the fiber that waits
 * for it. */
static void release_scope(struct oriel_worker *worker, struct oriel_scope_ref *ref) {
    struct oriel_scope *scope = ref->scope;
    int64_t weight = ref->weight;
    ref->weight = 0;
    if (atomic_fetch_sub(&scope->weight, weight) != weight) return;
    /* The top-level scope's count can reach zero twice, since threads that are not workers add to
     * it. Only the first of those may resume the joiner. */
    struct oriel_fiber *joiner = atomic_exchange(&scope->joiner, NULL);
    if (joiner) oriel_keep_or_enqueue(worker, &joiner->runnable);
}

/* Runs the task, and then others of the same scope for as long as there are some. The scope's
 * shared count is then updated only once. */
static void run_tasks(struct oriel_fiber *fiber, const struct oriel_runnable *first) {
    struct oriel_task task = first->task;
    struct oriel_scope_ref *ref = &fiber->outermost;
    ref->scope = task.scope;
    ref->weight = 1;
    fiber->innermost = fiber->task_scope = ref;
    fiber->runnable.pinned_to = first->pinned_to;
    for (;;) {
        oriel_run_task(fiber, ref, task);
        fiber->runnable.pinned_to = NULL;
        struct oriel_worker *worker = fiber->worker;
        oriel_poll_if_due(fiber);
        if (oriel_has_resumed_work(worker) || oriel_has_queued_tasks(worker)) break;
        if (!oriel_deque_pop(&worker->deque, ref->scope, &task)) break;
        ref->weight++;
    }
    fiber->innermost = NULL;
    release_scope(fiber->worker, ref);
}

static _Noreturn void schedule(struct oriel_fiber *fiber) {
    bool was_idle = false;
    for (;;) {
        struct oriel_worker *worker = fiber->worker;
        struct oriel_runnable room = {0};
        if (!worker->next) oriel_poll_if_due(fiber);
        struct oriel_runnable *found = oriel_pick_work(worker, &room);
        /* This worker may have been woken for other work than it has found. If work is left, wake
         * another. */
        if (found && was_idle && oriel_tasks.sleepers && oriel_has_work(worker)) oriel_wake_one();
        was_idle = !found;

        if (found && found->fiber)
            oriel_fiber_switch(fiber, found->fiber, oriel_fiber_park, &worker->pool);
        else if (found)
            run_tasks(fiber, found);
        else if (oriel_tasks.stopping)
            oriel_fiber_switch(fiber, &worker->native, oriel_fiber_park, &worker->pool);
        else
            oriel_idle(worker);
    }
}

void oriel_suspend(struct oriel_fiber *fiber, oriel_after_switch_fn *then, void *argument) {
    if (fiber->ranges) oriel_loops_give_up(fiber);
    if (oriel_tasks_are_checked() && fiber->innermost)
        oriel_happens_before(oriel_numbered_worker(fiber));
    struct oriel_actor *actor =
        oriel_tasks_are_checked() ? oriel_race_hooks->switch_to(NULL) : NULL;
    oriel_fiber_switch(fiber, oriel_fiber_take(&fiber->worker->pool, schedule), then, argument);
    if (actor) oriel_race_hooks->switch_to(actor);
}

static void requeue(struct oriel_fiber *left, void *worker) {
    oriel_enqueue(&left->runnable, worker);
}

void oriel_migrate(struct oriel_fiber *fiber, struct oriel_worker *worker) {
    oriel_suspend(fiber, requeue, worker);
}

static void start_polling(struct oriel_fiber *left, void *wait) {
    ((struct oriel_polled_wait *)wait)->runnable = &left->runnable;
    oriel_polling_add(wait);
}

void oriel_suspend_until(struct oriel_fiber *fiber, struct oriel_polled_wait *wait) {
    oriel_suspend(fiber, start_polling, wait);
}

static bool is_past(void *time_ns) { return oriel_core->now_ns() >= *(uint64_t *)time_ns; }

void oriel_suspend_for(struct oriel_fiber *fiber, uint64_t duration_ns) {
    uint64_t due = oriel_core->now_ns() + duration_ns;
    oriel_suspend_until(fiber, &(struct oriel_polled_wait){.ready = is_past, .state = &due});
}

static void become_joiner(struct oriel_fiber *left, void *argument) {
    struct oriel_scope_ref *ref = argument;
    ref->opened.joiner = left;
    release_scope(left->worker, ref);
}

void oriel_suspend_in_join(struct oriel_fiber *fiber, struct oriel_scope_ref *ref) {
    oriel_suspend(fiber, become_joiner, ref);
    oriel_scope_take_weight(ref);
}

/* A wait with no condition ends at the next poll, which comes when the worker runs out of work or
 * its timer is due. */
void oriel_yield(struct oriel_fiber *fiber, struct oriel_site site) {
    if (!oriel_other_tasks_may_exist(fiber)) return;
    oriel_set_blocking_site(fiber, site);
    if (oriel_oversubscribed() && !oriel_has_work(fiber->worker)) sched_yield();
    oriel_suspend_until(fiber, &(struct oriel_polled_wait){0});
}
