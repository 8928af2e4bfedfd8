#include "runtime/ending/handler_exit.h"

#include "base/clock.h"
#include "base/helper_thread.h"
#include "base/job.h"
#include "mpi-backend/ending.h"
#include "platform/inspect.h"
#include "platform/process_exit.h"
#include "runtime/ending/abort.h"
#include "runtime/ending/host_status.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GRACE_NS = 2000000000, LOOK_NS = 10000000 };

enum { IDLE, CLAIMED, ORDERED, DONE };
static _Atomic uint32_t stage;
static pid_t process; /* that has the thread, or 0 */

static struct {
    void (*work)(int status, struct oriel_interruption interruption);
    int status;
    struct oriel_interrupted_frames frames;
} order;

static struct oriel_interruption examine_interruption(void) {
    struct oriel_interruption found = {true, true, oriel_platform_held_locks()};
    if (found.held.loader) return found; /* nothing more can be learned */
    found.in_mpi = oriel_platform_frames_include(&order.frames, oriel_mpi_code());
    found.in_oriel = oriel_platform_frames_include(&order.frames, (uintptr_t)examine_interruption);
    return found;
}

static void *stand_by(void *unused) {
    oriel_inspect_hide_thread(true);
    for (;;) {
        for (uint32_t seen; (seen = stage) != ORDERED;) oriel_platform_sleep_on(&stage, seen, 0);
        struct oriel_interruption interruption = examine_interruption();
        oriel_mpi_set_caller(interruption.in_mpi ? ORIEL_HANDLER_INSIDE_MPI : ORIEL_HANDLER);
        order.work(order.status, interruption);
        oriel_mpi_set_caller(ORIEL_NO_HANDLER);
        stage = DONE;
        oriel_platform_wake(&stage);
    }
    return unused;
}

void oriel_handler_exit_start(void) {
    pthread_t thread;
    if (!oriel_platform_sees_handlers() || !oriel_start_helper_thread(&thread, NULL, stand_by))
        return;
    pthread_detach(thread);
    process = getpid();
}

enum others { ALL_HAVE_EXITED, MAY_STILL_RUN, STILL_RUN };

static enum others look_at_others(void) {
    if (oriel_job.npes == 1) return ALL_HAVE_EXITED;
    if (oriel_job.phase != ORIEL_RUNNING) return MAY_STILL_RUN;
    struct oriel_summary host = oriel_host_summary();
    if (host.pes[ORIEL_PE_WORKING] + host.pes[ORIEL_PE_POLLING] + host.pes[ORIEL_PE_BLOCKED] > 0)
        return STILL_RUN;
    return oriel_summary_known(&host) == oriel_job.npes ? ALL_HAVE_EXITED : MAY_STILL_RUN;
}

/* Without stdio, whose locks may be held. */
static void say(const char *text) {
    char digits[12] = "", *number = digits + sizeof digits - 1, line[256];
    for (int rest = oriel_job.pe; rest > 0 || !*number; rest /= 10)
        *--number = (char)('0' + rest % 10);
    char *end = stpcpy(stpcpy(stpcpy(stpcpy(line, "oriel: PE "), number), ": _exit: "), text);
    if (write(STDERR_FILENO, line, (size_t)(end - line)) < 0) return;
}

/* A job that is known to be cut short must not end with 0. */
static int status_of_job(int status) {
    enum others others = look_at_others();
    if (status != 0 || others == ALL_HAVE_EXITED || oriel_being_ended) return status;
    say(others == STILL_RUN ? "the signal came inside a library, so this PE cannot wait for those "
                              "that still run, and ends the job; let the handler only set a flag\n"
                            : "warning: the signal came inside a library, so this PE ends the job, "
                              "even if others still run; let the handler only set a flag\n");
    return others == STILL_RUN ? EXIT_FAILURE : 0;
}

void oriel_give_up_waiting(int status) {
    oriel_own_status->exited = true;
    uint64_t end = oriel_now_ns() + GRACE_NS;
    while (look_at_others() != ALL_HAVE_EXITED && oriel_now_ns() < end) oriel_sleep_ns(LOOK_NS);
    order.status = status_of_job(status);
    oriel_end_job_unflushed(order.status);
}

/* The work may wait for other PEs for any time, as long as it shows that it is alive. */
static void await_work(void) {
    uint64_t deadline = 0;
    for (unsigned seen = oriel_ending_steps - 1; stage != DONE;
         oriel_platform_sleep_on(&stage, ORDERED, LOOK_NS)) {
        if (seen != oriel_ending_steps) deadline = oriel_now_ns() + 2 * oriel_patience_ns();
        seen = oriel_ending_steps;
        if (oriel_now_ns() < deadline) continue;
        oriel_own_status->exited = true;
        int status = status_of_job(order.status);
        oriel_being_ended = true;
        oriel_mpi_abort_from_handler(status);
    }
}

bool oriel_run_for_handler(void (*work)(int status, struct oriel_interruption interruption),
                           int status) {
    struct oriel_interrupted_frames frames;
    if (process != getpid() || !oriel_platform_in_signal_handler(&frames)) return false;
    sigset_t before;
    oriel_block_outside_signals(&before);
    while (!atomic_compare_exchange_strong(&stage, &(uint32_t){IDLE}, CLAIMED))
        oriel_sleep_ns(LOOK_NS);
    order.work = work;
    order.status = status;
    order.frames = frames;
    stage = ORDERED;
    oriel_platform_wake(&stage);
    await_work();
    stage = IDLE;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return true;
}
