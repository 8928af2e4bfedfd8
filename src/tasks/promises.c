/* Promises, and the tasks that wait for them. A future is its promise under another type. */
#include "tasks/actors.h"
#include "tasks/lifecycle.h"
#include "tasks/scheduler.h"
#include "tasks/spawn.h"

#include <stdlib.h>

/* One task's wait for one promise. */
struct waiter {
    struct waiter *next;
    struct oriel_runnable *runnable;
    atomic_size_t *missing; /* how many promises the task still lacks */
    void *value;            /* a copy, since the promise may be destroyed before the task runs */
    const void *promise;    /* for the race detector */
};

struct shmemx_promise {
    struct waiter *_Atomic waiters;
    atomic_bool claimed;
    void *value;
};

struct awaiting_task {
    struct oriel_deferred_task deferred;
    atomic_size_t missing;
    size_t count;
    struct waiter waiters[];
};

/* Takes the place of a promise's waiters once it has its value. */
static struct waiter satisfied;

static shmemx_promise_t require(struct oriel_site site, const char *argument, void *handle) {
    if (!handle)
        oriel_core->fail(site, "%s is NULL, but it must come from shmemx_promise_create", argument);
    return handle;
}

static bool is_satisfied(void *promise) {
    return atomic_load_explicit(&((shmemx_promise_t)promise)->waiters, memory_order_acquire) ==
           &satisfied;
}

static void release(struct oriel_runnable *runnable) {
    if (!runnable->fiber && oriel_running_fiber)
        oriel_push_task(oriel_running_fiber->worker, runnable->task);
    else
        oriel_enqueue(runnable, NULL);
}

static void notify(struct waiter *waiter, void *value) {
    struct oriel_runnable *runnable = waiter->runnable;
    waiter->value = value;
    if (!waiter->missing || atomic_fetch_sub(waiter->missing, 1) == 1) release(runnable);
}

static void subscribe(shmemx_promise_t promise, struct waiter *waiter) {
    waiter->next = promise->waiters;
    while (waiter->next != &satisfied)
        if (atomic_compare_exchange_weak(&promise->waiters, &waiter->next, waiter)) return;
    notify(waiter, promise->value);
}

shmemx_promise_t shmemx_promise_create(void) {
    return oriel_core->allocate(1, sizeof(struct shmemx_promise));
}

void shmemx_promise_destroy(shmemx_promise_t promise) {
    if (promise && promise->waiters && !is_satisfied(promise))
        oriel_core->fail(ORIEL_TASK_SITE,
                         "tasks are waiting for this promise: satisfy it before you destroy it");
    free(promise);
}

void shmemx_promise_satisfy(shmemx_promise_t promise, void *value) {
    require(ORIEL_TASK_SITE, "promise", promise);
    if (atomic_exchange(&promise->claimed, true))
        oriel_core->fail(ORIEL_TASK_SITE,
                         "this promise is already satisfied, and it takes only one "
                         "value: create another for the next");
    promise->value = value;
    oriel_happens_before(promise);
    struct waiter *waiter = atomic_exchange(&promise->waiters, &satisfied);
    for (struct waiter *next; waiter; waiter = next) {
        next = waiter->next;
        notify(waiter, value);
    }
}

shmemx_future_t shmemx_promise_future(shmemx_promise_t promise) {
    return (shmemx_future_t)require(ORIEL_TASK_SITE, "promise", promise);
}

struct subscription {
    shmemx_promise_t promise;
    struct waiter waiter;
};

static void subscribe_fiber(struct oriel_fiber *left, void *argument) {
    struct subscription *subscription = argument;
    subscription->waiter.runnable = &left->runnable;
    subscribe(subscription->promise, &subscription->waiter);
}

/* The main program may be joining this thread, so worker 0 alone might never run the task. */
static void *wait_in_thread(struct oriel_site site, shmemx_promise_t promise) {
    enum { SLEEP_NS = 50000, ADD_WORKER_NS = 10000000, WARN_NS = 2000000000 };
    static atomic_bool warned;
    uint64_t since = oriel_core->now_ns();
    while (!is_satisfied(promise)) {
        oriel_core->sleep_ns(SLEEP_NS);
        uint64_t now = oriel_core->now_ns();
        if (oriel_tasks.worker_count > 1 || oriel_comm_worker()->idle) since = now;
        if (now - since > ADD_WORKER_NS) oriel_workers_add_second();
        if (now - since > WARN_NS && oriel_tasks.worker_count == 1 &&
            !atomic_exchange(&warned, true))
            oriel_core->warn(site,
                             "a thread has waited for 2 s while the only worker was busy; it "
                             "runs no task while the main program computes or joins a thread, "
                             "so raise ORIEL_WORKERS if a task is to satisfy this promise");
    }
    return promise->value;
}

static void *wait_for(struct oriel_site site, shmemx_promise_t promise) {
    if (is_satisfied(promise)) return promise->value;
    struct oriel_fiber *fiber = oriel_tasks_enter(site);
    if (oriel_core->in_poller())
        oriel_core->fail(site, "a message's handler may not wait: make a task that does");
    if (!fiber) return wait_in_thread(site, promise);
    oriel_set_blocking_site(fiber, site);
    struct subscription subscription = {.promise = promise};
    oriel_suspend(fiber, subscribe_fiber, &subscription);
    return subscription.waiter.value;
}

void *shmemx_future_wait(shmemx_future_t future) {
    void *value = wait_for(ORIEL_TASK_SITE, require(ORIEL_TASK_SITE, "future", future));
    oriel_happens_after(future);
    return value;
}

int shmemx_future_test(shmemx_future_t future) {
    if (is_satisfied(require(ORIEL_TASK_SITE, "future", future))) {
        oriel_happens_after(future);
        return 1;
    }
    shmemx_task_yield();
    return 0;
}

static void follow_promises(void *argument) {
    const struct awaiting_task *task = argument;
    for (size_t i = 0; i < task->count; i++) oriel_happens_after(task->waiters[i].promise);
}

void shmemx_task_nbi_await(shmemx_task_fn *body, void *user_data, const shmemx_future_t *futures,
                           size_t nfutures) {
    struct oriel_site site = ORIEL_TASK_SITE;
    if (nfutures && !futures)
        oriel_core->fail(site, "futures is NULL, but nfutures is %zu", nfutures);
    for (size_t i = 0; i < nfutures; i++)
        if (!futures[i])
            oriel_core->fail(
                site, "futures[%zu] is NULL, but it must come from shmemx_promise_future", i);

    struct awaiting_task *task =
        oriel_defer_task(site, body, user_data, sizeof *task + nfutures * sizeof task->waiters[0]);
    struct oriel_runnable *runnable = &task->deferred.runnable;
    atomic_init(&task->missing, nfutures);
    task->count = nfutures;
    if (oriel_tasks_are_checked()) task->deferred.prepare = follow_promises;
    if (!nfutures) release(runnable);
    for (size_t i = 0; i < nfutures; i++) {
        task->waiters[i] =
            (struct waiter){.runnable = runnable, .missing = &task->missing, .promise = futures[i]};
        subscribe((shmemx_promise_t)futures[i], &task->waiters[i]);
    }
}
