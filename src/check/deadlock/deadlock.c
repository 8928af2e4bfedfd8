/* Finds out whether this PE is blocked, and keeps its entry in the wait-for graph up to date. */
#include "check/deadlock/deadlock.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/spin_lock.h"
#include "check/deadlock/wait_graph.h"
#include "collectives/host_memory.h"
#include "core/team.h"
#include "platform/inspect.h"

#include <stdlib.h>
#include <sys/mman.h>

#define LONG_WAIT_NS UINT64_C(100000000)
#define UPDATE_EVERY_NS UINT64_C(50000000)
#define DESCRIBE_AFTER_NS UINT64_C(500000000)
/* A longer gap between updates means that the process was stopped, as by a debugger. */
#define LONGEST_GAP_NS UINT64_C(2000000000)

enum { MOST_WAITERS = 1024, MOST_LIBRARY_THREADS = 4096 };

struct waiter {
    const struct oriel_wait *wait;
    long thread;
    uint64_t polled_ns;
};

static struct {
    struct oriel_spin_lock lock;
    struct oriel_blocked_pe entries[];
} * graph;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct waiter waiters[MOST_WAITERS];
static atomic_size_t waiter_count;
static uint64_t updated_ns, blocked_since_ns, parked_wakings;
static bool published;

static struct oriel_thread *threads_before;
static size_t count_before;
static struct {
    long id;
    bool runs_tasks;
} library_threads[MOST_LIBRARY_THREADS];
static size_t library_thread_count;

static size_t graph_bytes(void) { return sizeof *graph + oriel_job.npes * sizeof *graph->entries; }

/* A worker may be running a task, unless the task library says that all are blocked. */
static bool is_idle_library_thread(long thread, bool tasks_blocked) {
    for (size_t i = 0; i < library_thread_count; i++)
        if (library_threads[i].id == thread) return tasks_blocked || !library_threads[i].runs_tasks;
    return false;
}

static void adopt(long thread, bool runs_tasks) {
    pthread_mutex_lock(&mutex);
    size_t at = 0;
    while (at < library_thread_count && library_threads[at].id != thread) at++;
    if (at < MOST_LIBRARY_THREADS) {
        library_threads[at].id = thread;
        library_threads[at].runs_tasks |= runs_tasks;
        if (at == library_thread_count) library_thread_count++;
    }
    pthread_mutex_unlock(&mutex);
}

void oriel_deadlock_adopt_thread(bool runs_tasks) { adopt(oriel_inspect_thread_id(), runs_tasks); }

void oriel_deadlock_prepare(void) {
    free(threads_before);
    threads_before = oriel_inspect_threads(&count_before);
}

bool oriel_deadlock_start(const struct oriel_call *call, bool program_uses_mpi) {
    size_t count;
    struct oriel_thread *threads = oriel_inspect_threads(&count);
    for (size_t i = 0; i < count; i++) {
        bool is_new = true;
        for (size_t old = 0; old < count_before; old++)
            is_new &= threads_before[old].id != threads[i].id;
        bool serves_mpi = program_uses_mpi && threads[i].state == ORIEL_THREAD_POLLING;
        if (is_new || serves_mpi) adopt(threads[i].id, false);
    }
    free(threads);
    graph = oriel_host_memory(call, oriel_host_group(), graph_bytes());
    return graph && (count || oriel_job.thread_level == SHMEM_THREAD_SINGLE);
}

void oriel_deadlock_stop(void) {
    if (graph) munmap(graph, graph_bytes());
    graph = NULL;
}

static void clear_entry(void) {
    blocked_since_ns = 0;
    if (!published) return;
    published = false;
    oriel_spin_lock(&graph->lock);
    graph->entries[oriel_job.pe].since_ns = graph->entries[oriel_job.pe].until_ns = 0;
    oriel_spin_unlock(&graph->lock);
}

static bool is_waiter(long thread) {
    for (size_t i = 0; i < waiter_count; i++)
        if (waiters[i].thread == thread) return true;
    return false;
}

/* Whether every thread that is not waiting has slept since the last update, and will sleep on. */
static bool others_are_parked(void) {
    size_t count;
    struct oriel_thread *threads = oriel_inspect_threads(&count);
    bool parked = count || oriel_job.thread_level == SHMEM_THREAD_SINGLE;
    bool tasks_blocked = false;
    for (size_t i = 0; i < waiter_count; i++)
        tasks_blocked |= waiters[i].wait->call->kind == ORIEL_CALL_TASKS;
    uint64_t wakings = 0;
    for (const struct oriel_thread *thread = threads; count--; thread++) {
        if (is_waiter(thread->id) || is_idle_library_thread(thread->id, tasks_blocked)) continue;
        parked &= thread->state == ORIEL_THREAD_PARKED;
        wakings += thread->wakings + (uint64_t)thread->id;
    }
    free(threads);
    parked &= wakings == parked_wakings;
    parked_wakings = wakings;
    return parked;
}

static void publish(void) {
    struct oriel_blocked_pe *entry = oriel_allocate(1, sizeof *entry);
    for (size_t i = 0; i < waiter_count; i++) oriel_describe_wait(entry, waiters[i].wait->call);
    oriel_describe_locks(entry);
    oriel_spin_lock(&graph->lock);
    graph->entries[oriel_job.pe] = *entry;
    oriel_spin_unlock(&graph->lock);
    free(entry);
    published = true;
}

static void update_entry(const struct oriel_wait *wait, uint64_t now) {
    uint64_t until = now;
    bool blocked = now - updated_ns < LONGEST_GAP_NS && !oriel_hooks_work_in_flight();
    for (size_t i = 0; i < waiter_count; i++) {
        blocked &= oriel_waits_for_other_pes(waiters[i].wait->call);
        if (waiters[i].polled_ns < until) until = waiters[i].polled_ns;
    }
    if (!blocked || !others_are_parked()) {
        clear_entry();
    } else if (!blocked_since_ns) {
        blocked_since_ns = now;
    } else if (published) {
        oriel_spin_lock(&graph->lock);
        graph->entries[oriel_job.pe].since_ns = blocked_since_ns;
        graph->entries[oriel_job.pe].until_ns = until;
        oriel_wait_graph_check(graph->entries, wait->call->site.routine);
        oriel_spin_unlock(&graph->lock);
    } else if (now - blocked_since_ns > DESCRIBE_AFTER_NS) {
        publish();
    }
    updated_ns = oriel_now_ns();
}

static struct waiter *find(const struct oriel_wait *wait) {
    for (size_t i = 0; i < waiter_count; i++)
        if (waiters[i].wait == wait) return &waiters[i];
    return NULL;
}

void oriel_deadlock_pause(const struct oriel_wait *wait) {
    if (!graph || !wait->idle_since_ns) return;
    uint64_t now = oriel_now_ns();
    if (now - wait->idle_since_ns < LONG_WAIT_NS) return;
    pthread_mutex_lock(&mutex);
    struct waiter *waiter = find(wait);
    if (!waiter && waiter_count < MOST_WAITERS) {
        clear_entry();
        waiter = &waiters[waiter_count++];
    }
    if (waiter) *waiter = (struct waiter){wait, oriel_inspect_thread_id(), now};
    if (now > updated_ns + UPDATE_EVERY_NS) update_entry(wait, now);
    pthread_mutex_unlock(&mutex);
}

void oriel_deadlock_resume(struct oriel_wait *wait) {
    if (!waiter_count) return;
    pthread_mutex_lock(&mutex);
    struct waiter *waiter = find(wait);
    if (waiter) {
        *waiter = waiters[--waiter_count];
        clear_entry();
    }
    pthread_mutex_unlock(&mutex);
}
