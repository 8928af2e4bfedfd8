#include "tasks/scheduler/idle.h"

#include "tasks/scheduler/polling.h"

#include <sched.h>
#include <time.h>

static const uint64_t MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000;
static const uint64_t UNTIL_WOKEN = UINT64_MAX;

/* The one worker, other than worker 0, that polls while it is idle. */
static struct oriel_worker *_Atomic polling_worker;

struct idle_period {
    struct oriel_worker *worker;
    uint64_t since_ns;      /* when anything last happened */
    uint64_t waits_seen_ns; /* when there last was a wait that any worker may poll */
    uint64_t stuck_ns;      /* since when no task has run and no wait has been polled */
    bool stalled;           /* the hooks have been told that no task can run */
    struct oriel_call call;
    struct oriel_wait wait;
};

static bool is_needed(struct oriel_worker *worker) {
    return oriel_has_work(worker) || oriel_tasks.stopping;
}

static void wait_for_wake(struct oriel_worker *worker, uint64_t duration) {
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    uint64_t nanoseconds = end.tv_nsec + (duration == UNTIL_WOKEN ? 0 : duration);
    end.tv_sec += nanoseconds / SECOND;
    end.tv_nsec = nanoseconds % SECOND;

    pthread_mutex_lock(&worker->sleep_mutex);
    if (duration != UNTIL_WOKEN && worker->sleep != ORIEL_AWAKE)
        pthread_cond_timedwait(&worker->wake, &worker->sleep_mutex, &end);
    while (duration == UNTIL_WOKEN && worker->sleep != ORIEL_AWAKE)
        pthread_cond_wait(&worker->wake, &worker->sleep_mutex);
    pthread_mutex_unlock(&worker->sleep_mutex);
}

/* The worker marks itself asleep and then checks for work, so that no wake-up is lost. A push onto
 * a deque has no fence and can be missed, so it checks again after 1 ms, before it sleeps for good.
 * Returns whether the worker was woken. */
static bool sleep_for(struct oriel_worker *worker, uint64_t duration) {
    bool timed = duration != UNTIL_WOKEN;
    oriel_tasks.sleepers++;
    worker->sleep = timed ? ORIEL_TIMED_SLEEP : ORIEL_ASLEEP;
    if (!is_needed(worker) && (timed || !oriel_polled_waits(ORIEL_BY_ANY_WORKER))) {
        wait_for_wake(worker, timed ? duration : MILLISECOND);
        if (!timed && !is_needed(worker)) wait_for_wake(worker, UNTIL_WOKEN);
    }
    return !oriel_clear_sleep(worker);
}

/* Worker 0 is idle only while the main program is blocked, and then it polls as any wait does. */
static bool should_poll(struct oriel_worker *worker) {
    if (worker == oriel_comm_worker()) return true;
    bool wanted = oriel_polled_waits(ORIEL_BY_ANY_WORKER) && !oriel_comm_worker()->idle;
    struct oriel_worker *holder = polling_worker;
    if (holder == worker && !wanted) polling_worker = NULL;
    if (!wanted) return false;
    return holder == worker ||
           (!holder && atomic_compare_exchange_strong(&polling_worker, &holder, worker));
}

static bool any_polled_waits(void) {
    return oriel_polled_waits(ORIEL_BY_ANY_WORKER) || oriel_polled_waits(ORIEL_BY_COMM_WORKER);
}

/* A polling worker that has a core to itself spins for a second before it sleeps, since waking
 * takes about 50 us. */
static uint64_t yield_period(bool polling) {
    if (!polling) return 100 * MICROSECOND;
    return !oriel_oversubscribed() && any_polled_waits() ? SECOND : 2 * MILLISECOND;
}

static uint64_t sleep_length(const struct idle_period *period, bool polling, uint64_t now) {
    if (polling) return oriel_core->wait_prepare_sleep(now - period->since_ns);
    /* If the polling worker finds work, another must take over the polling. So sleepers wake now
     * and then to check, those with higher ids less often. */
    bool recent_waits = period->waits_seen_ns && now - period->waits_seen_ns < 50 * MILLISECOND;
    return recent_waits ? 250 * MICROSECOND * period->worker->id : UNTIL_WOKEN;
}

static void back_off(struct idle_period *period, bool polling, uint64_t now) {
    uint64_t idle_for = now - period->since_ns;
    if (!oriel_oversubscribed() && idle_for < 20 * MICROSECOND) return;
    if (idle_for < yield_period(polling))
        sched_yield();
    else if (sleep_for(period->worker, sleep_length(period, polling, now)))
        period->since_ns = oriel_core->now_ns();
}

static bool all_are_idle(void) {
    for (int id = 0; id < oriel_tasks.worker_count; id++) {
        struct oriel_worker *worker = &oriel_tasks.workers[id];
        if (worker->pinned.resumed.length || worker->pinned.unstarted.length || !worker->idle)
            return false;
    }
    return true;
}

static bool stall_is_over(void *state) {
    struct oriel_worker *worker = state;
    oriel_poll(worker);
    return !all_are_idle() || oriel_has_work(worker);
}

static void end_stall(struct idle_period *period) {
    if (period->stalled) oriel_core->hooks_resume(&period->wait);
    period->stalled = false;
}

static uint16_t other_workers_up(void) {
    uint16_t count = 0;
    for (int id = 1; oriel_tasks.launched && id < oriel_tasks.numbered_workers; id++)
        count += oriel_tasks.workers[id].sleep != ORIEL_ASLEEP;
    return count;
}

/* When all of a PE's tasks are blocked, the hooks are shown one wait that stands for them all. That
 * is how deadlock detection sees them. */
static void report_stall(struct idle_period *period, uint64_t now) {
    if (!period->stalled) {
        period->stalled = true;
        period->call = (struct oriel_call){.kind = ORIEL_CALL_TASKS, .site = oriel_tasks.main_site};
        period->wait = (struct oriel_wait){.call = &period->call,
                                           .ready = stall_is_over,
                                           .state = period->worker,
                                           .began_ns = now,
                                           .idle_since_ns = now};
    }
    if (++period->wait.rounds % ORIEL_POLLS_A_CHECK == 0 && !oriel_tasks.transfers) {
        period->wait.idle_workers = other_workers_up();
        oriel_core->check_long_wait(&period->wait);
    }
    if (oriel_core->hooks_pause(&period->wait)) end_stall(period);
}

/* Only a warning, since a thread of the user's or a message's handler may yet end the wait. */
static void warn_if_stuck(struct idle_period *period, uint64_t now) {
    static bool warned;
    if (any_polled_waits()) period->stuck_ns = now;
    if (warned || now - period->stuck_ns < 2 * SECOND) return;
    warned = true;
    oriel_core->warn(oriel_tasks.main_site,
                     "the main program and all tasks have been blocked for 2 s, and none waits for "
                     "another PE: look for a promise that is never satisfied, or a lock that is "
                     "never cleared");
}

static void look_for_stall(struct idle_period *period, uint64_t now) {
    if (now - period->since_ns < 100 * MICROSECOND) return;
    if (all_are_idle() && !oriel_has_work(period->worker)) {
        report_stall(period, now);
        warn_if_stuck(period, now);
    } else {
        end_stall(period);
        period->stuck_ns = now;
    }
}

void oriel_idle(struct oriel_worker *worker) {
    struct idle_period period = {.worker = worker, .since_ns = oriel_core->now_ns()};
    period.stuck_ns = period.since_ns;
    worker->idle = true;
    while (!is_needed(worker)) {
        bool polling = should_poll(worker);
        bool happened = polling && oriel_poll(worker);
        if (worker->next) break;
        uint64_t now = oriel_core->now_ns();
        if (happened) period.since_ns = now;
        if (oriel_polled_waits(ORIEL_BY_ANY_WORKER)) period.waits_seen_ns = now;
        if (worker == oriel_comm_worker()) look_for_stall(&period, now);
        if (!happened) back_off(&period, polling, now);
    }
    worker->idle = false;
    if (polling_worker == worker) polling_worker = NULL;
    end_stall(&period);
    oriel_poll_timer_reset(worker);
}
