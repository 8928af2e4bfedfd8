#include "base/wait.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/progress.h"
#include "platform/platform.h"

#include <sched.h>

enum {
    SPIN_ROUNDS = 256,
    YIELD_NS = 4000000,
    CROWDED_YIELD_NS = 1000000,
    SERVING_NS = 2000000000,
    CROWDED_SERVING_NS = 200000000,
    MAX_SLEEP_NS = 500000,
};

uint64_t oriel_wait_prepare_sleep(uint64_t idle_ns) {
    if (!oriel_in_poller()) oriel_fatal_handlers.check_for_exit();
    /* Sleep for a small fraction of the time waited so far, so that the wait gets only a little
     * longer. */
    uint64_t longest_ns = oriel_crowded_sleep_ns(MAX_SLEEP_NS);
    return idle_ns / 32 < longest_ns ? idle_ns / 32 : longest_ns;
}

/* On the MPI path a waiter serves other PEs, and a sleep would hold up each of their requests. */
static uint64_t yield_period_ns(void) {
    if (oriel_job.polls_mpi) return oriel_job.crowded ? CROWDED_SERVING_NS : SERVING_NS;
    return oriel_job.crowded ? CROWDED_YIELD_NS : YIELD_NS;
}

static void give_up_core(struct oriel_wait *wait) {
    uint64_t now = oriel_now_ns();
    if (!wait->idle_since_ns) wait->idle_since_ns = now;
    uint64_t idle = now - wait->idle_since_ns;
    if (idle < yield_period_ns()) {
        oriel_progress_note_waiter();
        if (oriel_job.crowded || !oriel_job.polls_mpi || wait->rounds % 16 == 0) sched_yield();
        return;
    }
    uint64_t sleep_ns = oriel_wait_prepare_sleep(idle);
    /* Rounds this slow would come to their check too seldom. */
    if (sleep_ns > MAX_SLEEP_NS && wait->began_ns) oriel_fatal_handlers.check_long_wait(wait);
    oriel_sleep_ns(sleep_ns);
}

/* A host-mate can answer in less time than one poll of MPI takes, so a wait first spins without
 * polling. A thread whose spins keep failing stops doing that, and only tries again now and
 * then. */
static bool spin_for_host_mate(struct oriel_wait *wait) {
    enum { SPINS = 128, FAILURES_ALLOWED = 3, RETRY_EVERY = 32 };
    static _Thread_local unsigned failures __attribute__((tls_model("initial-exec")));
    if (++failures > FAILURES_ALLOWED && failures % RETRY_EVERY != 0) return false;
    for (int spin = 0; spin < SPINS; spin++) {
        oriel_cpu_relax();
        if (!wait->ready(wait->state)) continue;
        failures = 0;
        return true;
    }
    return false;
}

bool oriel_wait_pause(struct oriel_wait *wait) {
    wait->rounds++;
    if (oriel_hooked && oriel_hooks_pause(wait)) return true;
    if (wait->rounds % ORIEL_POLLS_A_CHECK == 0) {
        if (!wait->began_ns) wait->began_ns = oriel_now_ns();
        oriel_fatal_handlers.check_long_wait(wait);
    }
    if (wait->rounds == 1 && oriel_job.polls_mpi && !wait->polls_mpi && oriel_job.host_pes > 1 &&
        spin_for_host_mate(wait))
        return true;
    if (!wait->idle_since_ns) oriel_progress_note_waiter();
    /* If `ready` polls MPI itself, the pollers run only every 16th round, since they would delay
     * it. */
    bool polled = wait->polls_mpi && wait->rounds % 16 != 1 && !wait->serving && !oriel_job.crowded;
    if (!polled && oriel_progress()) {
        wait->serving = true;
        wait->idle_since_ns = 0;
        return false;
    }
    if (oriel_job.crowded || wait->rounds > SPIN_ROUNDS)
        give_up_core(wait);
    else if (!oriel_job.polls_mpi)
        oriel_cpu_relax();
    return false;
}

void oriel_wait_resume(struct oriel_wait *wait) {
    if (oriel_hooked) oriel_hooks_resume(wait);
}

void oriel_wait_polled(const struct oriel_call *call) {
    if (oriel_hooked) oriel_hooks_polled(call);
    if (!oriel_progress() && oriel_job.crowded) sched_yield();
}
