/* Finds out whether this PE is blocked, and keeps its entry in the wait-for graph up to date. */
#include "tools/check/deadlock/deadlock.h"

#include "base/blocking.h"
#include "base/errors.h"
#include "base/helper_thread.h"
#include "platform/inspect.h"
#include "platform/process_exit.h"
#include "tools/check/deadlock/polling.h"
#include "tools/check/deadlock/shared_graph.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

#define LONG_WAIT_NS UINT64_C(100000000)
#define UPDATE_EVERY_NS UINT64_C(50000000)
#define DESCRIBE_AFTER_NS UINT64_C(500000000)
/* A longer gap between updates means that the process was stopped, as by a debugger. */
#define LONGEST_GAP_NS UINT64_C(2000000000)

/* Tracing slows a thread that works, so after each try this many times as long must pass. */
enum { REST_A_TRACE = 20, SHORTEST_REST_NS = 250000000, LONGEST_REST_NS = 2000000000 };

enum { MOST_WAITERS = 1024 };

struct waiter {
    const struct oriel_wait *wait;
    long thread;
    uint64_t polled_ns;
    oriel_stack_id stack;
};

static atomic_bool detecting;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct waiter waiters[MOST_WAITERS];
static atomic_size_t waiter_count;
static uint64_t updated_ns, blocked_since_ns, parked_wakings;
static bool published;
static uint64_t
    earlier_operations; /* marks those from before the PE got blocked; later ones only poll */

static struct pollers {
    struct oriel_poller_thread *threads;
    size_t count;
    uint64_t traced_ns;
} pollers;

/* Looks for threads that poll, since they never come by themselves. */
static pthread_t watcher;
static _Atomic uint32_t watching;

static void clear_entry(void) {
    blocked_since_ns = 0;
    if (published) oriel_shared_graph_withdraw();
    published = false;
}

static bool is_poller(long thread) {
    for (size_t i = 0; i < pollers.count; i++)
        if (pollers.threads[i].id == thread) return true;
    return false;
}

static bool is_waiter(long thread) {
    for (size_t i = 0; i < waiter_count; i++)
        if (waiters[i].thread == thread) return true;
    return false;
}

/* Unless the task library says so, a worker may be running a task. */
static bool tasks_are_blocked(void) {
    for (size_t i = 0; i < waiter_count; i++)
        if (waiters[i].wait->call->kind == ORIEL_CALL_TASKS) return true;
    return false;
}

/* Whether every thread that is not waiting has slept since the last update, and will sleep on. */
static bool others_are_parked(void) {
    size_t count;
    struct oriel_thread *threads = oriel_runtime.program_threads(&count);
    bool parked = count || oriel_runtime.job->thread_level == SHMEM_THREAD_SINGLE;
    bool tasks_blocked = tasks_are_blocked();
    uint64_t wakings = 0;
    for (const struct oriel_thread *thread = threads; count--; thread++) {
        if (is_waiter(thread->id) || is_poller(thread->id) || (thread->runs_tasks && tasks_blocked))
            continue;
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
    for (size_t i = 0; i < waiter_count; i++)
        oriel_describe_wait(entry, waiters[i].wait->call, waiters[i].stack);
    for (size_t i = 0; i < pollers.count; i++) oriel_describe_poll(entry, &pollers.threads[i].poll);
    oriel_describe_locks(entry);
    oriel_shared_graph_publish(entry);
    free(entry);
    published = true;
}

static void update_entry(uint64_t now) {
    uint64_t until = pollers.count ? pollers.traced_ns : now;
    bool stopped = now - updated_ns > LONGEST_GAP_NS && !pollers.count;
    bool blocked = !stopped && !oriel_runtime.messages_in_flight();
    for (size_t i = 0; i < waiter_count; i++) {
        blocked &= oriel_waits_for_other_pes(waiters[i].wait->call);
        if (waiters[i].polled_ns < until) until = waiters[i].polled_ns;
    }
    if (!blocked || !others_are_parked()) {
        clear_entry();
    } else if (!blocked_since_ns) {
        blocked_since_ns = now;
        earlier_operations = 0;
        oriel_runtime.operations_arrived(&earlier_operations);
    } else if (!oriel_runtime.operations_arrived(&earlier_operations)) {
        blocked_since_ns = now;
    } else if (published) {
        oriel_shared_graph_confirm(blocked_since_ns, until);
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
    uint64_t since = oriel_stalled_since(oriel_runtime.job, wait);
    if (!detecting || !since) return;
    uint64_t now = oriel_now_ns();
    if (now - since < LONG_WAIT_NS) return;
    pthread_mutex_lock(&mutex);
    struct waiter *waiter = find(wait);
    if (!waiter && waiter_count < MOST_WAITERS) {
        clear_entry();
        waiter = &waiters[waiter_count++];
        waiter->stack = oriel_stack_capture(wait->call->site.caller);
    }
    if (waiter) *waiter = (struct waiter){wait, oriel_inspect_thread_id(), now, waiter->stack};
    if (now > updated_ns + UPDATE_EVERY_NS) update_entry(now);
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

/* Returns false unless all threads that run are waiters, or poll in vain. */
static bool find_pollers(struct pollers *found) {
    size_t count;
    struct oriel_thread *threads = oriel_runtime.program_threads(&count);
    if (!count && !waiter_count) oriel_polling_unsupported();
    size_t running = 0;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++) {
        if (threads[i].state == ORIEL_THREAD_PARKED || is_waiter(threads[i].id) ||
            (threads[i].runs_tasks && tasks_are_blocked()))
            continue;
        if (threads[i].runs_tasks) oriel_polling_among_tasks();
        threads[running++] = threads[i];
    }
    pthread_mutex_unlock(&mutex);
    found->traced_ns = oriel_now_ns();
    found->threads = oriel_allocate(running + 1, sizeof *found->threads);
    while (found->count < running && threads[found->count].state == ORIEL_THREAD_BUSY &&
           oriel_polls_in_vain(threads[found->count].id, &found->threads[found->count]))
        found->count++;
    free(threads);
    return running && found->count == running;
}

static bool same_pollers(const struct pollers *a, const struct pollers *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->threads[i].id == b->threads[i].id &&
               a->threads[i].fingerprint == b->threads[i].fingerprint;
    return same;
}

static bool is_blocked(void) {
    pthread_mutex_lock(&mutex);
    bool blocked = blocked_since_ns;
    pthread_mutex_unlock(&mutex);
    return blocked;
}

/* Returns how long to rest. */
static uint64_t look_for_pollers(void) {
    struct pollers found = {.traced_ns = oriel_now_ns()};
    bool all_poll = !oriel_pe_active && find_pollers(&found);
    bool active = atomic_exchange(&oriel_pe_active, false);
    if (active || !all_poll) found.count = 0;
    oriel_polling_end_look(active || is_blocked());
    pthread_mutex_lock(&mutex);
    if (!same_pollers(&pollers, &found)) clear_entry();
    free(pollers.threads);
    pollers = found;
    if (found.count && detecting) update_entry(oriel_now_ns());
    pthread_mutex_unlock(&mutex);
    if (found.count) return UPDATE_EVERY_NS;
    uint64_t rest = SHORTEST_REST_NS + (oriel_now_ns() - found.traced_ns) * REST_A_TRACE;
    return rest < LONGEST_REST_NS ? rest : LONGEST_REST_NS;
}

static void *watch(void *unused) {
    oriel_inspect_hide_thread(true);
    for (uint64_t rest_ns = SHORTEST_REST_NS;; rest_ns = look_for_pollers()) {
        oriel_platform_sleep_on(&watching, true, rest_ns);
        if (!watching) break;
    }
    oriel_inspect_hide_thread(false);
    return unused;
}

bool oriel_deadlock_start(const struct oriel_call *call) {
    size_t count;
    free(oriel_runtime.program_threads(&count));
    detecting = oriel_shared_graph_start(call);
    watching = detecting;
    if (watching && !oriel_start_helper_thread(&watcher, NULL, watch))
        oriel_fail(call->site, "cannot start a thread; raise the limit on processes (ulimit -u)");
    return detecting && (count || oriel_runtime.job->thread_level == SHMEM_THREAD_SINGLE);
}

void oriel_deadlock_stop(const struct oriel_call *call) {
    detecting = false;
    if (atomic_exchange(&watching, false)) {
        oriel_pe_active = true;
        oriel_platform_wake(&watching);
        pthread_join(watcher, NULL);
        oriel_polling_end_look(true);
    }
    pthread_mutex_lock(&mutex);
    free(pollers.threads);
    pollers = (struct pollers){0};
    clear_entry();
    pthread_mutex_unlock(&mutex);
    oriel_shared_graph_stop(call);
}
