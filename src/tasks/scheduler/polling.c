#include "tasks/scheduler/polling.h"

#include "base/spin_lock.h"

#include <stdlib.h>

enum {
    WORK_PER_POLL = 200, /* a busy worker works this many times as long as its last poll took */
    MIN_POLL_GAP_NS = 10000,
    MAX_POLL_GAP_NS = 20000000, /* for a poll that took long because it lost its core */
    MAX_STRIDE = 256,
    TABLES = ORIEL_BY_COMM_WORKER + 1,
};

/* The tests are kept together in one array, so that a scan need not read each waiting task's stack.
 */
struct entry {
    struct oriel_word_test test;
    struct oriel_polled_wait *wait;
};

/* Only the worker that holds `scanning` touches the entries. Others add through `added`. */
struct table {
    _Alignas(ORIEL_TASK_CACHE_LINE) struct oriel_polled_wait *_Atomic added;
    atomic_size_t count;
    _Alignas(ORIEL_TASK_CACHE_LINE) struct oriel_spin_lock scanning;
    struct entry *entries;
    size_t used, capacity;
};

_Alignas(ORIEL_TASK_CACHE_LINE) atomic_size_t oriel_reasons_to_poll;

static struct table tables[TABLES];

void oriel_polling_start(void) {
    oriel_reasons_to_poll = oriel_core->job->polls_mpi && !oriel_core->job->served;
}

void oriel_polling_stop(void) {
    for (struct table *table = tables; table < tables + TABLES; table++) {
        free(table->entries);
        *table = (struct table){.used = 0};
    }
}

size_t oriel_polled_waits(enum oriel_polled_by by) { return tables[by].count; }

/* Workers in a timed sleep will come back and poll by themselves. */
static void wake_to_poll(void) {
    for (int id = 1; oriel_tasks.sleepers && id < oriel_tasks.worker_count; id++)
        if (oriel_tasks.workers[id].sleep == ORIEL_ASLEEP) oriel_wake(&oriel_tasks.workers[id]);
}

void oriel_polling_add(struct oriel_polled_wait *wait) {
    bool on_comm = wait->runnable->pinned_to == oriel_comm_worker();
    struct table *table = &tables[on_comm ? ORIEL_BY_COMM_WORKER : ORIEL_BY_ANY_WORKER];
    oriel_reasons_to_poll++;
    bool first = table->count++ == 0;
    wait->next = table->added;
    while (!atomic_compare_exchange_weak(&table->added, &wait->next, wait)) continue;
    if (oriel_running_fiber) oriel_poll_timer_reset(oriel_running_fiber->worker);
    if (first && !on_comm) wake_to_poll();
}

static void admit_added(struct table *table) {
    if (!atomic_load_explicit(&table->added, memory_order_relaxed)) return;
    struct oriel_polled_wait *newest = atomic_exchange(&table->added, NULL);
    size_t needed = table->used;
    for (const struct oriel_polled_wait *wait = newest; wait; wait = wait->next) needed++;
    if (needed > table->capacity) {
        struct entry *entries = oriel_core->allocate(2 * needed, sizeof *entries);
        if (table->used) memcpy(entries, table->entries, table->used * sizeof *entries);
        free(table->entries);
        table->entries = entries;
        table->capacity = 2 * needed;
    }
    table->used = needed;
    for (struct oriel_polled_wait *wait = newest; wait; wait = wait->next)
        table->entries[--needed] = (struct entry){wait->test, wait};
}

static inline bool has_ended(const struct entry *entry) {
    if (entry->test.word && !oriel_word_test_holds(&entry->test)) return false;
    return !entry->wait->ready || entry->wait->ready(entry->wait->state);
}

static bool scan(struct table *table, struct oriel_worker *worker) {
    if (!table->count || !oriel_spin_try_lock(&table->scanning)) return false;
    admit_added(table);
    struct entry *kept = table->entries, *end = kept + table->used;
    for (const struct entry *entry = kept; entry < end; entry++) {
        if (has_ended(entry))
            oriel_keep_or_enqueue(worker, entry->wait->runnable);
        else if (kept++ != entry)
            kept[-1] = *entry;
    }
    size_t ended = end - kept;
    if (ended) {
        table->used -= ended;
        table->count -= ended;
        oriel_reasons_to_poll -= ended;
    }
    oriel_spin_unlock(&table->scanning);
    return ended;
}

bool oriel_poll(struct oriel_worker *worker) {
    bool is_comm = worker == oriel_comm_worker();
    bool happened = (is_comm || !oriel_tasks.offload) && oriel_core->progress();
    if (is_comm) happened |= scan(&tables[ORIEL_BY_COMM_WORKER], worker);
    return scan(&tables[ORIEL_BY_ANY_WORKER], worker) || happened;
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

    /* The poll runs on this task's stack. Hiding the task keeps whatever the poll runs from
     * suspending it. */
    struct oriel_scope_ref *innermost = fiber->innermost;
    fiber->innermost = NULL;
    oriel_poll(fiber->worker);
    fiber->innermost = innermost;
    uint64_t end = oriel_core->now_ns();
    timer->due_ns = end + clamp((end - now) * WORK_PER_POLL, MIN_POLL_GAP_NS, MAX_POLL_GAP_NS);
}
