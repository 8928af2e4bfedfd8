#include "runtime/ending/process_exit.h"

#include "base/hooks.h"
#include "base/job.h"
#include "base/settings.h"
#include "mpi-backend/ending.h"
#include "mpi-backend/runtime.h"
#include "platform/cxx_streams.h"
#include "platform/process_exit.h"
#include "runtime/ending/abort.h"
#include "runtime/ending/exited_pes.h"
#include "runtime/ending/global_exit.h"
#include "runtime/ending/handler_exit.h"
#include "runtime/ending/pe_status.h"

#include <unistd.h>

static const struct oriel_exit_actions *actions;
static pid_t pe_process;
static atomic_bool leaving;
static bool status_known;
static int exit_status;

bool oriel_is_forked_child(void) { return pe_process && getpid() != pe_process; }

static bool is_running(void) { return oriel_job.phase == ORIEL_RUNNING; }

static bool has_work_at_exit(void) {
    return getpid() == pe_process && !oriel_being_ended && (is_running() || oriel_mpi_owned());
}

static void leave_job(int status) {
    /* MPI_Abort and signal handlers exit from inside MPI, where waiting for others would hang. */
    if (oriel_mpi_interrupted() || atomic_exchange(&leaving, true)) {
        if (status != 0) oriel_end_job(status, false);
        return;
    }
    if (is_running() && status != 0) oriel_end_job(status, false);
    if (is_running()) actions->finalize_implicitly();
    if (is_running()) actions->stop_unfinalized();
    if (!oriel_mpi_end(status, false)) oriel_end_job(status, false);
}

/* Whether the other PEs can still get from this one what they need, until they have exited too. */
static bool can_stay(struct oriel_interruption interruption, bool lacks_libc) {
    if (interruption.in_mpi || leaving || actions->starts_or_stops()) return false;
    if (!is_running()) return true;
    return !oriel_own_status->exited &&
           !(oriel_job.polls_mpi && (interruption.in_oriel || lacks_libc));
}

static void leave_job_for_handler(int status, struct oriel_interruption interruption) {
    oriel_global_exit_finish();
    bool lacks_libc = interruption.held.malloc || interruption.held.stdio;
    if (!can_stay(interruption, lacks_libc)) oriel_give_up_waiting(status);
    if (!lacks_libc) {
        leave_job(status);
        return;
    }
    leaving = true;
    if (is_running()) {
        /* The others then take the library down together, which this PE cannot. */
        oriel_await_all_exits(&(struct oriel_call){ORIEL_CALL_INIT, .site = {.routine = "exit"}});
        oriel_end_job_unflushed(status);
    }
    if (oriel_mpi_end(status, true)) return;
    if (status != 0) oriel_end_job_unflushed(status); /* the others have had their time */
    oriel_give_up_waiting(status);
}

/* _exit and the exec functions are async-signal-safe, so their caller may have interrupted
 * anything. */
static void leave_job_from_anywhere(int status) {
    if (oriel_run_for_handler(leave_job_for_handler, status)) return;
    oriel_global_exit_finish();
    leave_job(status);
}

static void on_exit_called(int status) {
    exit_status = status & 0xff;
    status_known = true;
    /* Before the destructors of globals, which the remaining tasks may use. */
    if (has_work_at_exit() && is_running() && exit_status == 0 && !oriel_mpi_interrupted())
        actions->finalize_implicitly();
}

/* Only now, so that a program that ran on past a finding has printed all that it would. */
static void exit_if_check_failed(void) {
    if (getpid() != pe_process || oriel_being_ended || !oriel_hooks_verdict().failed) return;
    oriel_exit_now(oriel_hooks_exit_status(0));
}

/* The program's exit handlers and destructors come first, since they may use either library. */
__attribute__((destructor(101))) static void after_exit_handlers(void) {
    if (has_work_at_exit()) {
        oriel_global_exit_finish();
        oriel_platform_flush_streams();
        bool is_child = false;
        if (!status_known) exit_status = oriel_platform_probe_exit_status(&is_child);
        if (!is_child) leave_job(exit_status);
    } else if (oriel_hooks_verdict().failed) {
        oriel_platform_flush_streams();
    }
    exit_if_check_failed();
}

static void on_immediate_exit(int status) {
    status &= 0xff;
    if (has_work_at_exit()) {
        /* This may be a handler of a crash, where little is safe. The launcher ends the job. */
        if (is_running() && status != 0 && !oriel_global_exit_under_way()) return;
        leave_job_from_anywhere(status);
    }
    exit_if_check_failed();
}

/* An exec can fail, and the program go on, so one that still uses OpenSHMEM is left as it is. */
static void on_exec(void) {
    if (has_work_at_exit() && !is_running()) leave_job_from_anywhere(0);
}

void oriel_watch_streams(void) {
    if (oriel_settings.redirect_streams.value) oriel_platform_watch_cxx_streams();
}

void oriel_watch_exit(const struct oriel_exit_actions *wanted) {
    if (!pe_process) {
        actions = wanted;
        pe_process = getpid();
        oriel_platform_stay_loaded();
        oriel_platform_on_exit(on_exit_called);
        oriel_handler_exit_start();
    }
    oriel_platform_on_immediate_exit(on_immediate_exit, on_exec,
                                     oriel_settings.redirect_exit.value);
    oriel_watch_streams();
}
