#include "runtime/ending/timeout.h"

#include "base/clock.h"
#include "base/errors.h"
#include "base/helper_thread.h"
#include "base/hooks.h"
#include "base/settings.h"
#include "mpi-backend/ending.h"
#include "platform/inspect.h"
#include "platform/process_exit.h"
#include "runtime/ending/abort.h"
#include "runtime/ending/pe_status.h"
#include "runtime/tools/loader.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define SECOND_NS UINT64_C(1000000000)

/* The PEs' timers do not start together, and each needs time to begin its report. */
enum { TIMED_OUT = 124, GRACE_NS = 500000000, REPORT_SECONDS = 6, ABORT_SECONDS = 20 };

enum { SLEEP, TERMINATED, STOP };
static _Atomic uint32_t order;

static pthread_t thread;
static pid_t process; /* that has the thread, or 0 */
static uint64_t limit_seconds, deadline_ns;
static atomic_bool reported, sigterm_holds_thread;
static _Thread_local const atomic_bool *_Atomic runs_no_user_code
    __attribute__((tls_model("initial-exec")));

/* A signal cuts a sleep short, and the program must not go on as if it had ended. But the thread
 * may hold a lock that the report or MPI's abort needs, so it is let go if either takes long. The
 * libraries' own threads go on at once: Open MPI aborts through them. */
static void hold_thread(void) {
    if (oriel_mpi_interrupted()) return;
    uint64_t start = oriel_now_ns();
    while (oriel_now_ns() - start < (reported ? ABORT_SECONDS : REPORT_SECONDS) * SECOND_NS) {
        const atomic_bool *is_helper = runs_no_user_code;
        if (is_helper && *is_helper) return;
        oriel_sleep_ns(SECOND_NS / 10);
    }
}

static void hold_for_tool(const atomic_bool *is_helper) {
    runs_no_user_code = is_helper;
    hold_thread();
}

static void hold_exit(void) {
    while (!pthread_equal(pthread_self(), thread)) pause();
}

/* The checker says where the threads are. An unchecked job loads it only now. */
static void report(const char *routine, const char *cause) {
    struct oriel_site site = {.routine = routine};
    const char *problem = oriel_tools_load_checker();
    if (problem)
        oriel_note(site, "%s. Its threads' places are unknown, since %s", cause, problem);
    else
        oriel_hooks_notify(
            (struct oriel_event){ORIEL_EVENT_TIMEOUT, site, .timeout = {cause, hold_for_tool}});
}

static _Noreturn void end_job(const char *routine, const char *cause) {
    oriel_own_status->in_exit_handlers = true; /* so that no other PE cuts the report short */
    atexit(hold_exit);
    report(routine, cause);
    oriel_platform_flush_streams();
    reported = true;
    oriel_sleep_ns(GRACE_NS);
    /* Another thread may be in the middle of starting MPI. */
    if (oriel_job.phase == ORIEL_UNSTARTED) oriel_exit_now(TIMED_OUT);
    oriel_mpi_silence_abort();
    oriel_end_job(TIMED_OUT, false);
}

static void *watch(void *unused) {
    oriel_inspect_hide_thread(true);
    while (order == SLEEP) {
        uint64_t now = oriel_now_ns();
        if (deadline_ns && now >= deadline_ns) {
            char cause[64];
            snprintf(cause, sizeof cause, "the job has not ended after %" PRIu64 " s",
                     limit_seconds);
            end_job("timeout", cause);
        }
        oriel_platform_sleep_on(&order, SLEEP, deadline_ns ? deadline_ns - now : 0);
    }
    if (order == TERMINATED) end_job("SIGTERM", "the job was told to end");
    oriel_inspect_hide_thread(false);
    return unused;
}

static void start_thread(void) {
    if (process == getpid()) return;
    order = SLEEP;
    if (!oriel_start_helper_thread(&thread, NULL, watch))
        oriel_fail((struct oriel_site){.routine = "timeout"},
                   "cannot start a thread; raise the limit on processes (ulimit -u)");
    process = getpid();
}

void oriel_timeout_start(void) {
    if (!oriel_settings.timeout.given) return;
    limit_seconds = oriel_settings.timeout.value;
    deadline_ns = oriel_now_ns() + limit_seconds * SECOND_NS;
    oriel_platform_stay_loaded();
    start_thread();
}

static void on_sigterm(int number) {
    /* Launchers also send it to the PEs of a job that has already been ended. */
    if (process != getpid() || oriel_being_ended || oriel_own_status->flushed ||
        oriel_hooks_verdict().crashed) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    order = TERMINATED;
    oriel_platform_wake(&order);
    if (sigterm_holds_thread) hold_thread();
}

static bool sigterm_goes_to(void (*handler)(int)) {
    struct sigaction action;
    return !sigaction(SIGTERM, NULL, &action) && action.sa_handler == handler;
}

void oriel_timeout_catch_sigterm(bool holds_thread) {
    if (!sigterm_goes_to(SIG_DFL)) return;
    sigterm_holds_thread = holds_thread;
    start_thread();
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_sigterm, .sa_flags = SA_RESTART}, NULL);
}

void oriel_timeout_release_sigterm(void) {
    if (sigterm_goes_to(on_sigterm)) signal(SIGTERM, SIG_DFL);
    if (deadline_ns || process != getpid()) return;
    atomic_compare_exchange_strong(&order, &(uint32_t){SLEEP}, STOP);
    oriel_platform_wake(&order);
    pthread_join(thread, NULL);
    process = 0;
}
