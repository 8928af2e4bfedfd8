#include "tools/simulate/watchdog.h"

#include "base/helper_thread.h"
#include "platform/process_exit.h"
#include "tools/common/runtime.h"
#include "tools/simulate/deliveries.h"
#include "tools/simulate/inexact.h"
#include "tools/simulate/polling.h"
#include "tools/simulate/threads.h"
#include "tools/simulate/turns.h"

#include <time.h>

enum {
    MILLISECOND = 1000000,
    LONGEST_TICK_NS = 100 * MILLISECOND,
    INEXACT_TURN_NS = 2 * MILLISECOND, /* once the run is not exact, there is no more to lose */
    TICKS_A_TURN = 4,
    STALL_NS = 2000 * MILLISECOND,
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    enum { IN_CALL, IN_PROGRAM, AWAY } place;
    struct oriel_site site;
    uint64_t busy_ns, asleep_ns, stalled_ns; /* since it came there */
    bool was_seen_there;
    bool ticks_slowly;
} watched;

static pthread_t watchdog;
static atomic_bool watching;
static _Atomic uint32_t calls_to_wake;

static uint64_t turn_limit_ns(void) {
    if (oriel_turns_inexact()) return INEXACT_TURN_NS;
    return oriel_runtime.settings->turn_limit.value * MILLISECOND;
}

static uint64_t process_cpu_ns(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000 * MILLISECOND + (uint64_t)used.tv_nsec;
}

static void count_tick(uint64_t tick_ns, uint64_t cpu_ns) {
    if (cpu_ns < tick_ns / 2 && oriel_scheduled_thread_sleeps())
        watched.asleep_ns += tick_ns;
    else
        watched.busy_ns += cpu_ns < tick_ns ? cpu_ns : tick_ns;
}

static void take_turn_away(void) {
    oriel_warn_inexact(watched.busy_ns > watched.asleep_ns ? ORIEL_INEXACT_BUSY
                                                           : ORIEL_INEXACT_ASLEEP,
                       watched.site);
    oriel_deliver_all();
    oriel_turns_go_away();
    watched.place = AWAY;
}

/* After a long stall, the checker and the runtime get to judge whether the job hangs. */
static void look(uint64_t tick_ns, uint64_t cpu_ns) {
    if (watched.place == IN_PROGRAM) {
        count_tick(tick_ns, cpu_ns);
        if (watched.busy_ns + watched.asleep_ns >= turn_limit_ns()) take_turn_away();
    } else if (watched.place == AWAY) {
        watched.stalled_ns = oriel_turns_wake_waiters() ? watched.stalled_ns + tick_ns : 0;
        if (watched.stalled_ns > STALL_NS)
            oriel_give_up_schedule(ORIEL_INEXACT_LONG_ABSENCE, watched.site);
    } else if (oriel_turns_collective_is_late()) {
        count_tick(tick_ns, cpu_ns);
        if (watched.busy_ns + watched.asleep_ns > STALL_NS + turn_limit_ns())
            oriel_give_up_schedule(ORIEL_INEXACT_COLLECTIVE, watched.site);
    }
}

static uint64_t next_tick_ns(void) {
    uint64_t tick_ns = watched.place == AWAY ? MILLISECOND + watched.stalled_ns / TICKS_A_TURN
                                             : turn_limit_ns() / TICKS_A_TURN;
    watched.ticks_slowly = watched.place == IN_CALL || tick_ns >= LONGEST_TICK_NS;
    return watched.ticks_slowly ? LONGEST_TICK_NS : tick_ns;
}

static void tick(void) {
    uint32_t seen = calls_to_wake;
    pthread_mutex_lock(&mutex);
    uint64_t tick_ns = next_tick_ns(), began_ns = process_cpu_ns();
    watched.was_seen_there = true;
    pthread_mutex_unlock(&mutex);
    if (watching) oriel_platform_sleep_on(&calls_to_wake, seen, tick_ns);
    if (!watching || seen != calls_to_wake || oriel_turns_released()) return;

    uint64_t cpu_ns = process_cpu_ns() - began_ns;
    pthread_mutex_lock(&mutex);
    bool made_calls = !watched.was_seen_there;
    struct oriel_site site = watched.site;
    if (!made_calls) look(tick_ns, cpu_ns);
    pthread_mutex_unlock(&mutex);
    if (made_calls) oriel_polls_look(site, cpu_ns);
}

static void *watch(void *unused) {
    oriel_inspect_hide_thread(true);
    while (watching && !oriel_turns_released()) tick();
    oriel_deliver_all();
    return unused;
}

static void wake_watchdog(void) {
    calls_to_wake++;
    oriel_platform_wake(&calls_to_wake);
}

static void forget_time(void) {
    watched.busy_ns = watched.asleep_ns = watched.stalled_ns = 0;
    watched.was_seen_there = false;
}

void oriel_watchdog_enter_call(struct oriel_site site) {
    pthread_mutex_lock(&mutex);
    watched.place = IN_CALL;
    watched.site = site;
    forget_time();
    pthread_mutex_unlock(&mutex);
}

void oriel_watchdog_leave_call(void) {
    pthread_mutex_lock(&mutex);
    watched.place = IN_PROGRAM;
    forget_time();
    bool too_slow = watched.ticks_slowly && turn_limit_ns() / TICKS_A_TURN < LONGEST_TICK_NS;
    if (too_slow) watched.ticks_slowly = false;
    pthread_mutex_unlock(&mutex);
    if (too_slow) wake_watchdog();
}

void oriel_watchdog_start(struct oriel_site site) {
    oriel_watchdog_enter_call(site);
    watching = true;
    if (!oriel_start_helper_thread(&watchdog, NULL, watch))
        oriel_fail(site, "cannot start a thread; raise the limit on processes (ulimit -u)");
}

void oriel_watchdog_stop(void) {
    watching = false;
    wake_watchdog();
    pthread_join(watchdog, NULL);
}
