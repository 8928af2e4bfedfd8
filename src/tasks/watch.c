#include "tasks/watch.h"

#include "tasks/idle.h"
#include "tasks/scopes.h"

#include <sched.h>
#include <stdlib.h>

enum {
    WORK_PER_POLL = 200, /* a busy worker works this many times as long as its last poll took */
    MIN_POLL_GAP_NS = 10000,
    MAX_POLL_GAP_NS = 20000000, /* for a poll that took long because it lost its core */
    MAX_STRIDE = 256,
};

/* The tests lie side by side, so that a scan does not visit each waiting task's stack. */
struct entry {
    struct oriel_word_test test;
    struct oriel_task_watch *watch;
};

/* Only the worker that holds `scanning` touches the entries. Others add through `arrivals`. */
struct list {
    _Alignas(ORIEL_TASK_CACHE_LINE) struct oriel_task_watch *_Atomic arrivals;
    atomic_size_t count;
    _Alignas(ORIEL_TASK_CACHE_LINE) atomic_bool scanning;
    struct entry *entries;
    size_t used, capacity;
};

_Alignas(ORIEL_TASK_CACHE_LINE) atomic_size_t oriel_reasons_to_poll;

static struct list lists[ORIEL_WATCH_LISTS];

void oriel_watches_start(void) {
    oriel_reasons_to_poll = !oriel_core->job->wholly_direct && !oriel_core->job->served;
}

void oriel_watches_stop(void) {
    for (struct list *list = lists; list < lists + ORIEL_WATCH_LISTS; list++) {
        free(list->entries);
        *list = (struct list){.used = 0};
    }
}

size_t oriel_watch_count(enum oriel_watch_list list) { return lists[list].count; }

void oriel_watch_add(enum oriel_watch_list which, struct oriel_task_watch *watch) {
    struct list *list = &lists[which];
    oriel_reasons_to_poll++;
    bool first = list->count++ == 0;
    watch->next = list->arrivals;
    while (!atomic_compare_exchange_weak(&list->arrivals, &watch->next, watch)) continue;
    if (oriel_running_fiber) oriel_poll_timer_reset(oriel_running_fiber->worker);
    if (first && which == ORIEL_WATCH_SHARED) oriel_wake_watchers();
}

static void admit_arrivals(struct list *list) {
    if (!atomic_load_explicit(&list->arrivals, memory_order_relaxed)) return;
    struct oriel_task_watch *newest = atomic_exchange(&list->arrivals, NULL);
    size_t needed = list->used;
    for (const struct oriel_task_watch *watch = newest; watch; watch = watch->next) needed++;
    if (needed > list->capacity) {
        struct entry *entries = oriel_core->allocate(2 * needed, sizeof *entries);
        if (list->used) memcpy(entries, list->entries, list->used * sizeof *entries);
        free(list->entries);
        list->entries = entries;
        list->capacity = 2 * needed;
    }
    list->used = needed;
    for (struct oriel_task_watch *watch = newest; watch; watch = watch->next)
        list->entries[--needed] = (struct entry){watch->test, watch};
}

static inline bool fires(const struct entry *entry) {
    if (entry->test.word && !oriel_word_test_holds(&entry->test)) return false;
    return !entry->watch->ready || entry->watch->ready(entry->watch->state);
}

static bool scan(struct list *list, struct oriel_worker *worker) {
    if (!list->count || list->scanning || atomic_exchange(&list->scanning, true)) return false;
    admit_arrivals(list);
    struct entry *kept = list->entries, *end = kept + list->used;
    for (const struct entry *entry = kept; entry < end; entry++) {
        if (fires(entry))
            oriel_offer(worker, entry->watch->runnable);
        else if (kept++ != entry)
            kept[-1] = *entry;
    }
    size_t fired = end - kept;
    if (fired) {
        list->used -= fired;
        list->count -= fired;
        oriel_reasons_to_poll -= fired;
    }
    atomic_store_explicit(&list->scanning, false, memory_order_release);
    return fired;
}

bool oriel_poll(struct oriel_worker *worker) {
    bool is_comm = worker == oriel_comm_worker();
    bool happened = (is_comm || !oriel_runtime.offload) && oriel_core->progress();
    if (is_comm) happened |= scan(&lists[ORIEL_WATCH_COMM], worker);
    return scan(&lists[ORIEL_WATCH_SHARED], worker) || happened;
}

static uint64_t clamp(uint64_t value, uint64_t low, uint64_t high) {
    return value < low ? low : value > high ? high : value;
}

void oriel_poll_on_timer(struct oriel_fiber *fiber) {
    struct oriel_poll_timer *timer = &fiber->worker->poll;
    uint64_t now = oriel_core->now_ns();
    uint64_t tasks_per_gap = (uint64_t)timer->stride * MIN_POLL_GAP_NS / (now - timer->read_ns + 1);
    timer->stride = (int)clamp(tasks_per_gap, 1, clamp(2 * timer->stride, 1, MAX_STRIDE));
    timer->countdown = timer->stride;
    timer->read_ns = now;
    if (now < timer->due_ns) return;

    /* Nothing that runs in the poll may suspend the task beneath it. */
    struct oriel_frame *frame = fiber->frame;
    fiber->frame = NULL;
    oriel_poll(fiber->worker);
    fiber->frame = frame;
    uint64_t end = oriel_core->now_ns();
    timer->due_ns = end + clamp((end - now) * WORK_PER_POLL, MIN_POLL_GAP_NS, MAX_POLL_GAP_NS);
}

static void add_for_fiber(struct oriel_fiber *left, void *watch) {
    bool on_comm = left->runnable.home == oriel_comm_worker();
    oriel_watch_add(on_comm ? ORIEL_WATCH_COMM : ORIEL_WATCH_SHARED, watch);
}

void oriel_watch_await(struct oriel_fiber *fiber, struct oriel_task_watch *watch) {
    watch->runnable = &fiber->runnable;
    oriel_suspend(fiber, add_for_fiber, watch);
}

/* A watch with no condition fires at the next poll, which is when the worker runs out of work or
 * has done its share. */
void oriel_yield(struct oriel_fiber *fiber, struct oriel_site site) {
    if (!oriel_other_tasks_may_exist(fiber)) return;
    if (fiber->native) oriel_runtime.main_site = site;
    if (oriel_runtime.oversubscribed && !oriel_has_work(fiber->worker)) sched_yield();
    oriel_watch_await(fiber, &(struct oriel_task_watch){0});
}

void shmemx_task_yield(void) {
    struct oriel_fiber *fiber = oriel_tasks_enter(ORIEL_TASK_SITE);
    if (fiber && oriel_other_tasks_may_exist(fiber))
        oriel_yield(fiber, ORIEL_TASK_SITE);
    else if (!fiber || !oriel_core->progress())
        sched_yield();
}
