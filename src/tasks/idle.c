#include "tasks/idle.h"

#include "tasks/scheduler.h"
#include "tasks/watch.h"

#include <sched.h>
#include <time.h>

static const uint64_t MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000;
static const uint64_t UNTIL_WOKEN = UINT64_MAX;

/* The one worker, other than worker 0, that polls while it is idle. */
static struct oriel_worker *_Atomic watcher;

/* One spell of idleness. */
struct spell {
    struct oriel_worker *worker;
    uint64_t since_ns;   /* when anything last happened */
    uint64_t watched_ns; /* when a shared watch was last seen */
    uint64_t stuck_ns;   /* since when no task has run and no watch has been pending */
    bool stalled;        /* the checker has been told that no task can run */
    struct oriel_call call;
    struct oriel_wait wait;
};

static bool claim_sleeper(struct oriel_worker *worker) {
    if (worker->sleep == ORIEL_AWAKE || atomic_exchange(&worker->sleep, ORIEL_AWAKE) == ORIEL_AWAKE)
        return false;
    oriel_runtime.sleepers--;
    return true;
}

bool oriel_wake(struct oriel_worker *worker) {
    if (!claim_sleeper(worker)) return false;
    pthread_mutex_lock(&worker->sleep_mutex);
    pthread_mutex_unlock(&worker->sleep_mutex);
    pthread_cond_signal(&worker->wake);
    return true;
}

/* Worker 0 comes last: the main program cannot go on while it runs a task. */
void oriel_wake_a_sleeper(void) {
    if (!oriel_runtime.launched) oriel_workers_launch();
    for (int id = 1; id <= oriel_runtime.worker_count; id++)
        if (oriel_wake(&oriel_runtime.workers[id % oriel_runtime.worker_count])) return;
}

void oriel_wake_watchers(void) {
    if (!oriel_runtime.sleepers) return;
    for (int id = 1; id < oriel_runtime.worker_count; id++)
        if (oriel_runtime.workers[id].sleep == ORIEL_ASLEEP) oriel_wake(&oriel_runtime.workers[id]);
}

static bool is_needed(struct oriel_worker *worker) {
    return oriel_has_work(worker) || oriel_runtime.stopping;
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

/* Says that it sleeps before it looks for work, so that no call to wake it is lost. A push onto a
 * deque has no fence, and may pass that look unseen, so a second look comes before the long sleep.
 * Returns whether the worker was woken. */
static bool sleep_for(struct oriel_worker *worker, uint64_t duration) {
    bool timed = duration != UNTIL_WOKEN;
    oriel_runtime.sleepers++;
    worker->sleep = timed ? ORIEL_NAPPING : ORIEL_ASLEEP;
    if (!is_needed(worker) && (timed || !oriel_watch_count(ORIEL_WATCH_SHARED))) {
        wait_for_wake(worker, timed ? duration : MILLISECOND);
        if (!timed && !is_needed(worker)) wait_for_wake(worker, UNTIL_WOKEN);
    }
    return !claim_sleeper(worker);
}

/* Worker 0 is idle only while the main program is blocked, and then it polls as any wait does. */
static bool takes_the_watch(struct oriel_worker *worker) {
    if (worker == oriel_comm_worker()) return true;
    bool wanted = oriel_watch_count(ORIEL_WATCH_SHARED) && !oriel_comm_worker()->idle;
    struct oriel_worker *holder = watcher;
    if (holder == worker && !wanted) watcher = NULL;
    if (!wanted) return false;
    return holder == worker ||
           (!holder && atomic_compare_exchange_strong(&watcher, &holder, worker));
}

static bool any_watch_is_pending(void) {
    return oriel_watch_count(ORIEL_WATCH_SHARED) || oriel_watch_count(ORIEL_WATCH_COMM);
}

/* A poller that has a core of its own keeps it for a second, since a nap would cost it 50 us. */
static uint64_t patience(bool polling) {
    if (!polling) return 100 * MICROSECOND;
    return !oriel_runtime.oversubscribed && any_watch_is_pending() ? SECOND : 2 * MILLISECOND;
}

static uint64_t nap_length(const struct spell *spell, bool polling, uint64_t now) {
    if (polling) return oriel_core->wait_prepare_sleep(now - spell->since_ns);
    /* It must take over if the poller finds work. One that is further back in line checks less. */
    bool watches_about = spell->watched_ns && now - spell->watched_ns < 50 * MILLISECOND;
    return watches_about ? 250 * MICROSECOND * spell->worker->id : UNTIL_WOKEN;
}

static void back_off(struct spell *spell, bool polling, uint64_t now) {
    uint64_t idle_for = now - spell->since_ns;
    if (!oriel_runtime.oversubscribed && idle_for < 20 * MICROSECOND) return;
    if (idle_for < patience(polling))
        sched_yield();
    else if (sleep_for(spell->worker, nap_length(spell, polling, now)))
        spell->since_ns = oriel_core->now_ns();
}

static bool all_are_idle(void) {
    for (int id = 0; id < oriel_runtime.worker_count; id++) {
        struct oriel_worker *worker = &oriel_runtime.workers[id];
        if (!oriel_queue_is_empty(&worker->inbox.resumed) ||
            !oriel_queue_is_empty(&worker->inbox.fresh) || !worker->idle)
            return false;
    }
    return true;
}

static bool stall_is_over(void *state) {
    struct oriel_worker *worker = state;
    oriel_poll(worker);
    return !all_are_idle() || oriel_has_work(worker);
}

static void end_stall(struct spell *spell) {
    const struct oriel_hook *checker = oriel_core->hooks[ORIEL_HOOK_CHECK];
    if (spell->stalled && checker->resume) checker->resume(&spell->wait);
    spell->stalled = false;
}

/* To the checker, a PE whose tasks are all blocked is one thread in one wait. */
static void show_stall(struct spell *spell, uint64_t now) {
    const struct oriel_hook *checker = oriel_core->hooks[ORIEL_HOOK_CHECK];
    if (!checker || !checker->pause) return;
    if (!spell->stalled) {
        spell->stalled = true;
        spell->call =
            (struct oriel_call){.kind = ORIEL_CALL_TASKS, .site = oriel_runtime.main_site};
        spell->wait = (struct oriel_wait){.call = &spell->call,
                                          .ready = stall_is_over,
                                          .state = spell->worker,
                                          .idle_since_ns = now};
    }
    spell->wait.rounds++;
    if (checker->pause(&spell->wait)) end_stall(spell);
}

/* Only a warning, since a thread of the user's or a message's handler may yet end the wait. */
static void warn_if_stuck(struct spell *spell, uint64_t now) {
    static bool warned;
    if (any_watch_is_pending()) spell->stuck_ns = now;
    if (warned || now - spell->stuck_ns < 2 * SECOND) return;
    warned = true;
    oriel_core->warn(oriel_runtime.main_site,
                     "the main program and all tasks have been blocked for 2 s, and none waits for "
                     "another PE: look for a promise that is never satisfied, or a lock that is "
                     "never cleared");
}

static void look_for_stall(struct spell *spell, uint64_t now) {
    if (now - spell->since_ns < 100 * MICROSECOND) return;
    if (all_are_idle() && !oriel_has_work(spell->worker)) {
        show_stall(spell, now);
        warn_if_stuck(spell, now);
    } else {
        end_stall(spell);
        spell->stuck_ns = now;
    }
}

void oriel_idle(struct oriel_worker *worker) {
    struct spell spell = {.worker = worker, .since_ns = oriel_core->now_ns()};
    spell.stuck_ns = spell.since_ns;
    worker->idle = true;
    while (!is_needed(worker)) {
        bool polling = takes_the_watch(worker);
        bool happened = polling && oriel_poll(worker);
        if (worker->next) break;
        uint64_t now = oriel_core->now_ns();
        if (happened) spell.since_ns = now;
        if (oriel_watch_count(ORIEL_WATCH_SHARED)) spell.watched_ns = now;
        if (worker == oriel_comm_worker()) look_for_stall(&spell, now);
        if (!happened) back_off(&spell, polling, now);
    }
    worker->idle = false;
    if (watcher == worker) watcher = NULL;
    end_stall(&spell);
    oriel_poll_timer_reset(worker);
}
