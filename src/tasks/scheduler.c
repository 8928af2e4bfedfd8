#include "tasks/scheduler.h"

#include "tasks/idle.h"
#include "tasks/loops.h"
#include "tasks/scopes.h"
#include "tasks/watch.h"

enum {
    MAX_TRANSFERS = 256,
    FAIRNESS_PERIOD = 16, /* every so many picks, the search starts from another source */
};

/* In order of preference. */
enum source {
    OWN_RESUMED,
    SHARED_RESUMED,
    OWN_FRESH,
    SHARED_FRESH,
    OWN_DEQUE,
    OTHER_DEQUES,
    SOURCES
};

void oriel_transfer_begin(void) { oriel_runtime.transfers++; }

void oriel_transfer_end(void) {
    if (oriel_runtime.transfers-- != MAX_TRANSFERS) return;
    for (int id = 0; id < oriel_runtime.worker_count; id++) oriel_wake(&oriel_runtime.workers[id]);
}

static bool may_start_tasks(void) { return oriel_runtime.transfers < MAX_TRANSFERS; }

static bool any_deque_has_tasks(void) {
    for (int id = 0; id < oriel_runtime.worker_count; id++)
        if (!oriel_deque_is_empty(&oriel_runtime.workers[id].deque)) return true;
    return false;
}

bool oriel_has_work(struct oriel_worker *worker) {
    if (oriel_has_resumed_work(worker)) return true;
    return may_start_tasks() && (oriel_has_fresh_work(worker) || any_deque_has_tasks());
}

static void enqueue_for(struct oriel_worker *worker, struct oriel_runnable *runnable) {
    struct oriel_inbox *inbox = worker ? &worker->inbox : &oriel_runtime.inbox;
    oriel_queue_push(runnable->fiber ? &inbox->resumed : &inbox->fresh, runnable);
    if (worker)
        oriel_wake(worker);
    else
        oriel_wake_one();
}

void oriel_enqueue(struct oriel_runnable *runnable) { enqueue_for(runnable->home, runnable); }

void oriel_release_task(struct oriel_runnable *runnable) {
    struct oriel_fiber *fiber = oriel_running_fiber;
    if (!fiber) {
        oriel_enqueue(runnable);
        return;
    }
    oriel_deque_push(&fiber->worker->deque, runnable->task);
    oriel_wake_one();
}

void oriel_offer(struct oriel_worker *worker, struct oriel_runnable *runnable) {
    if (worker->next || (runnable->home && runnable->home != worker))
        oriel_enqueue(runnable);
    else
        worker->next = runnable;
}

void oriel_suspend(struct oriel_fiber *fiber, oriel_handover_fn *then, void *argument) {
    if (fiber->ranges) oriel_ranges_give_up(fiber);
    oriel_fiber_switch(fiber, oriel_fiber_take(fiber->worker), then, argument);
}

static void requeue(struct oriel_fiber *left, void *worker) {
    enqueue_for(worker ? worker : left->runnable.home, &left->runnable);
}

void oriel_move(struct oriel_fiber *fiber, struct oriel_worker *worker) {
    oriel_suspend(fiber, requeue, worker);
}

static bool steal(struct oriel_worker *thief, struct oriel_task *task) {
    for (int tried = 0; tried < oriel_runtime.worker_count; tried++) {
        struct oriel_worker *victim = &oriel_runtime.workers[thief->victim];
        if (victim != thief && oriel_deque_steal(&victim->deque, task)) return true;
        thief->victim = (thief->victim + 1) % oriel_runtime.worker_count;
    }
    return false;
}

/* A task from a deque comes back in `spare`. */
static struct oriel_runnable *take(struct oriel_worker *worker, enum source source,
                                   struct oriel_runnable *spare) {
    if (source >= OWN_FRESH && !may_start_tasks()) return NULL;
    switch (source) {
    case OWN_RESUMED: return oriel_queue_pop(&worker->inbox.resumed);
    case SHARED_RESUMED: return oriel_queue_pop(&oriel_runtime.inbox.resumed);
    case OWN_FRESH: return oriel_queue_pop(&worker->inbox.fresh);
    case SHARED_FRESH: return oriel_queue_pop(&oriel_runtime.inbox.fresh);
    case OWN_DEQUE: return oriel_deque_pop(&worker->deque, NULL, &spare->task) ? spare : NULL;
    default: return steal(worker, &spare->task) ? spare : NULL;
    }
}

static struct oriel_runnable *pick(struct oriel_worker *worker, struct oriel_runnable *spare) {
    struct oriel_runnable *found = worker->next;
    worker->next = NULL;
    if (found) return found;
    unsigned turn = ++worker->picks;
    unsigned first = turn % FAIRNESS_PERIOD ? 0 : turn / FAIRNESS_PERIOD;
    for (unsigned i = 0; i < SOURCES && !found; i++)
        found = take(worker, (first + i) % SOURCES, spare);
    return found;
}

/* Goes on with tasks of the same scope while it can, to settle with the scope just once. */
static void run_tasks(struct oriel_fiber *fiber, const struct oriel_runnable *first) {
    struct oriel_task task = first->task;
    struct oriel_frame *frame = &fiber->base;
    frame->scope = task.scope;
    frame->credits = 1;
    fiber->frame = fiber->floor = frame;
    fiber->runnable.home = first->home;
    for (;;) {
        oriel_run_task(fiber, frame, task);
        fiber->runnable.home = NULL;
        struct oriel_worker *worker = fiber->worker;
        oriel_poll_if_due(fiber);
        if (oriel_has_resumed_work(worker) || oriel_has_fresh_work(worker)) break;
        if (!oriel_deque_pop(&worker->deque, frame->scope, &task)) break;
        frame->credits++;
    }
    fiber->frame = NULL;
    oriel_scope_settle(fiber->worker, frame);
}

void oriel_schedule(struct oriel_fiber *fiber) {
    bool was_idle = false;
    for (;;) {
        struct oriel_worker *worker = fiber->worker;
        struct oriel_runnable spare = {0};
        if (!worker->next) oriel_poll_if_due(fiber);
        struct oriel_runnable *found = pick(worker, &spare);
        /* The call that woke this worker may have been meant for other work than it found. */
        if (found && was_idle && oriel_runtime.sleepers && oriel_has_work(worker)) oriel_wake_one();
        was_idle = !found;

        if (found && found->fiber)
            oriel_fiber_switch(fiber, found->fiber, oriel_fiber_park, NULL);
        else if (found)
            run_tasks(fiber, found);
        else if (oriel_runtime.stopping)
            oriel_fiber_switch(fiber, &worker->native, oriel_fiber_park, NULL);
        else
            oriel_idle(worker);
    }
}
