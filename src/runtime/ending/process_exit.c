#include "runtime/ending/process_exit.h"

#include "base/hooks.h"
#include "base/job.h"
#include "mpi-backend/ending.h"
#include "mpi-backend/runtime.h"
#include "platform/cxx_streams.h"
#include "platform/process_exit.h"
#include "runtime/ending/abort.h"
#include "runtime/ending/global_exit.h"
#include "runtime/ending/pe_status.h"

#include <unistd.h>

static const struct oriel_exit_actions *actions;
static pid_t pe_process;
static bool status_known;
static int exit_status;

bool oriel_is_forked_child(void) { return pe_process && getpid() != pe_process; }

static bool is_running(void) { return oriel_job.phase == ORIEL_RUNNING; }

static bool has_work_at_exit(void) {
    return getpid() == pe_process && !oriel_being_ended && (is_running() || oriel_mpi_owned());
}

static void leave_job(int status) {
    static atomic_flag leaving = ATOMIC_FLAG_INIT;
    /* MPI_Abort and signal handlers exit from inside MPI, where waiting for others would hang. */
    if (oriel_mpi_interrupted() || atomic_flag_test_and_set(&leaving)) {
        if (status != 0) oriel_end_job(status, false);
        return;
    }
    if (is_running() && status != 0) oriel_end_job(status, false);
    if (is_running()) actions->finalize_implicitly();
    if (is_running()) actions->stop_unfinalized();
    if (!oriel_mpi_end(status)) oriel_end_job(status, false);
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
    oriel_mpi_before_immediate_exit();
    if (has_work_at_exit()) {
        oriel_global_exit_finish();
        /* This may be a handler of a crash, where little is safe. The launcher ends the job. */
        if (is_running() && (status & 0xff) != 0) return;
        leave_job(status & 0xff);
    }
    exit_if_check_failed();
}

/* An exec can fail, and the program go on, so one that still uses OpenSHMEM is left as it is. */
static void on_exec(void) {
    if (has_work_at_exit() && !is_running()) leave_job(0);
}

void oriel_watch_exit(const struct oriel_exit_actions *wanted) {
    if (!pe_process) {
        actions = wanted;
        pe_process = getpid();
        oriel_platform_stay_loaded();
        oriel_platform_on_exit(on_exit_called);
    }
    oriel_platform_on_immediate_exit(on_immediate_exit, on_exec);
    oriel_platform_watch_cxx_streams();
}
