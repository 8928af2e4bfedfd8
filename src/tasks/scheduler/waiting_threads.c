#include "tasks/scheduler/waiting_threads.h"

#include "tasks/lifecycle.h"
#include "tasks/scheduler/scheduler.h"

enum { SLEEP_NS = 50000, TURN_NS = 1000000, PATIENCE_NS = 10000000, GIVE_UP_NS = 2000000000 };

/* The waiter that holds this may stand in for worker 0, and meanwhile no other returns. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static atomic_int waiters;

static bool any_worker_has_tasks(void) {
    return oriel_has_unpinned_work() || oriel_polled_waits(ORIEL_BY_ANY_WORKER);
}

void oriel_thread_polled(void) {
    static _Atomic uint64_t busy_since_ns;
    if (!oriel_workers_may_add_second()) return;
    uint64_t now = oriel_core->now_ns(), since = busy_since_ns;
    if (oriel_comm_worker()->idle || !any_worker_has_tasks())
        busy_since_ns = 0;
    else if (!since)
        busy_since_ns = now;
    else if (now > since + PATIENCE_NS)
        oriel_workers_add_second();
}

/* Looks twice. A single look could miss a thread that wakes another one and then ends. */
static bool only_waiters_run(void) {
    for (int look = 0; look < 2; look++)
        if (oriel_comm_worker()->idle || !oriel_core->at_most_threads_run(waiters)) return false;
    return true;
}

/* Runs tasks in place of worker 0. No other thread is running, so the program still sees one worker
 * that runs one task at a time. */
static void stand_in(void) {
    struct oriel_worker *worker = &oriel_tasks.workers[1];
    worker->number = SHMEMX_COMM_WORKER;
    worker->idle = false;
    oriel_tasks.worker_count = 2; /* so that worker 0 finds what is left in the deque */
    oriel_fiber_adopt_thread(&worker->native, worker);
    oriel_suspend_for(&worker->native, TURN_NS);
    oriel_fiber_leave_thread(&worker->native);
    worker->idle = true;
}

static bool may_stand_in(void) {
    return oriel_tasks.numbered_workers == 1 && !oriel_workers_may_add_second() &&
           !oriel_tasks.offload && any_worker_has_tasks();
}

/* A message's handler might satisfy the promise instead. */
static bool needs_worker_0(void) {
    const struct oriel_run_queues *pinned = &oriel_comm_worker()->pinned;
    return !oriel_core->job->has_handlers &&
           (pinned->resumed.length || pinned->unstarted.length ||
            oriel_polled_waits(ORIEL_BY_COMM_WORKER) || any_worker_has_tasks());
}

/* Returns whether the PE is stuck. */
static bool take_turn(bool *stood_in) {
    *stood_in = may_stand_in() && only_waiters_run();
    if (*stood_in) stand_in();
    return !*stood_in && needs_worker_0() && only_waiters_run();
}

static void warn_of_busy_worker(struct oriel_site site) {
    static atomic_bool warned;
    if (oriel_tasks.numbered_workers > 1 || atomic_exchange(&warned, true)) return;
    oriel_core->warn(site, "a thread has waited for 2 s while the only worker was busy; it runs no "
                           "task while the main program computes, so raise ORIEL_WORKERS if a "
                           "task is to satisfy this promise");
}

void oriel_thread_wait(struct oriel_site site, bool (*is_satisfied)(void *promise), void *promise) {
    uint64_t worked_ns = oriel_core->now_ns(), moved_ns = worked_ns;
    uint64_t due_ns = worked_ns + PATIENCE_NS;
    waiters++;
    for (;; oriel_core->sleep_ns(SLEEP_NS)) {
        if (pthread_mutex_trylock(&turn)) continue; /* a waiter must not look asleep for good */
        if (is_satisfied(promise)) break;
        oriel_thread_polled();
        uint64_t now = oriel_core->now_ns();
        bool stood_in = false;
        if (now > due_ns) {
            if (!take_turn(&stood_in)) moved_ns = now;
            if (!stood_in) due_ns = now + PATIENCE_NS;
            if (now - moved_ns > GIVE_UP_NS)
                oriel_core->fail(site, "waits for ever: there is a task or an offloaded call that "
                                       "only worker 0 can run, but the main program is blocked "
                                       "outside OpenSHMEM, as in pthread_join; call "
                                       "shmemx_task_scope_end or shmemx_future_wait before that");
        }
        pthread_mutex_unlock(&turn);
        if (stood_in || oriel_comm_worker()->idle) worked_ns = now;
        if (now - worked_ns > GIVE_UP_NS && moved_ns == now) warn_of_busy_worker(site);
    }
    waiters--;
    pthread_mutex_unlock(&turn);
}
