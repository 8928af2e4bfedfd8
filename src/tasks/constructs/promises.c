/* Promises, and the tasks that wait for them. A future is its promise under another type. */
#include "tasks/constructs/spawn.h"
#include "tasks/scheduler/scheduler.h"
#include "tasks/scheduler/waiting_threads.h"
#include "tasks/shmem/actors.h"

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

static void *wait_for(struct oriel_site site, shmemx_promise_t promise) {
    if (is_satisfied(promise)) return promise->value;
    struct oriel_fiber *fiber = oriel_tasks_enter(site);
    if (oriel_core->in_poller())
        oriel_core->fail(site, "a message's handler may not wait: make a task that does");
    if (!fiber) {
        oriel_thread_wait(site, is_satisfied, promise);
        return promise->value;
    }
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
