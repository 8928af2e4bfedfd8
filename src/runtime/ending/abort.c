#include "runtime/ending/abort.h"

#include "base/hooks.h"
#include "base/job.h"
#include "base/wait.h"
#include "mpi-backend/ending.h"
#include "mpi-backend/runtime.h"
#include "platform/cxx_streams.h"
#include "platform/process_exit.h"
#include "runtime/ending/host_status.h"
#include "runtime/ending/remote_status.h"

#include <shmem.h>
#include <unistd.h>

enum { LOOK_NS = 500000, LAUNCHER_NS = 50000000, HOST_MATE_NS = 2000000000 };

bool oriel_may_call_mpi(void) {
    if (oriel_mpi_failed() || oriel_mpi_interrupted()) return false;
    /* A task's exit happens on its own worker, even where its other calls are offloaded. */
    return !oriel_hook_is_attached(ORIEL_HOOK_TASKS) ||
           oriel_job.mpi_thread_level == SHMEM_THREAD_MULTIPLE || oriel_mpi_on_main_thread();
}

/* Sends the request, again if need be. Returns what is known of the job's PEs by now. */
static struct oriel_summary tell_all(struct oriel_status_request request, bool by_mpi) {
    oriel_ending_steps++;
    oriel_host_status_send(request);
    struct oriel_summary all = oriel_host_summary();
    if (!by_mpi) return all;
    struct oriel_summary remote = oriel_remote_status_request(request);
    oriel_summary_merge(&all, &remote);
    oriel_remote_status_serve(); /* others may be ending the job too */
    return all;
}

/* Another PE has seen the flushes through, and is about to end the job. */
static void halt_if_asked(void) {
    struct oriel_status_request request = oriel_host_status_request();
    if (request.kind == ORIEL_REQUEST_HALT) oriel_status_obey(request);
}

/* Returns whether all have flushed. It gives up only when nothing has happened for a while, so the
 * size of the job does not matter. Exit handlers may take as long as they like. */
static bool await_flushes(struct oriel_status_request request, bool by_mpi) {
    int reachable = by_mpi ? oriel_job.npes : 0, most_progress = -1;
    for (uint64_t deadline = UINT64_MAX; oriel_now_ns() < deadline; oriel_sleep_ns(LOOK_NS)) {
        halt_if_asked();
        struct oriel_summary all = tell_all(request, by_mpi);
        int flushed = all.pes[ORIEL_PE_FLUSHED], known = oriel_summary_known(&all);
        if (flushed == known && known >= reachable) return flushed == oriel_job.npes;
        int progress = flushed + known + all.bypassed_hosts;
        if (progress > most_progress || all.pes[ORIEL_PE_EXIT_HANDLERS] > 0)
            deadline = oriel_now_ns() + oriel_flush_patience_ns();
        if (progress > most_progress) most_progress = progress;
    }
    return false;
}

/* This host comes last: a PE that waits in MPI for one that has halted may hear nothing more. */
static void halt_others(int status, bool by_mpi) {
    struct oriel_status_request request = {ORIEL_REQUEST_HALT, (uint8_t)status};
    struct oriel_summary host = oriel_host_summary();
    for (uint64_t end = oriel_now_ns() + oriel_halt_patience_ns(); by_mpi && oriel_now_ns() < end;
         oriel_sleep_ns(LOOK_NS)) {
        oriel_ending_steps++;
        struct oriel_summary remote = oriel_remote_status_request(request);
        if (oriel_summary_known(&host) + oriel_summary_known(&remote) == oriel_job.npes) break;
        oriel_remote_status_serve();
    }
    oriel_host_status_send(request);
}

/* Returns only if no host-mate has ended the job. */
static void leave_to_host_mate(int status) {
    oriel_host_status_send((struct oriel_status_request){ORIEL_REQUEST_END_JOB, (uint8_t)status});
    for (uint64_t start = oriel_now_ns();; oriel_sleep_ns(LOOK_NS)) {
        oriel_ending_steps++;
        halt_if_asked();
        uint64_t limit = oriel_host_status_has_stand_in() ? 4 * oriel_patience_ns() : HOST_MATE_NS;
        if (oriel_now_ns() - start > limit) return;
    }
}

static void flush_all_pes(int status, bool is_global_exit) {
    bool by_mpi = oriel_remote_status_runs() && oriel_may_call_mpi();
    if (oriel_remote_status_runs() && oriel_host_status_of(oriel_job.pe) && !by_mpi)
        leave_to_host_mate(status);
    struct oriel_status_request request = {
        is_global_exit ? ORIEL_REQUEST_GLOBAL_EXIT : ORIEL_REQUEST_FLUSH, (uint8_t)status};
    tell_all(request, by_mpi);
    if (is_global_exit && !oriel_mpi_interrupted()) oriel_hooks_global_exit(true);
    bool all_flushed = await_flushes(request, by_mpi);
    if (oriel_mpi_launch().by_srun && !all_flushed) return;
    status = oriel_hooks_exit_status(status);
    halt_others(status, by_mpi);
    if (oriel_mpi_launch().by_srun) halt_if_asked();
}

static _Noreturn void end_job(int status, bool is_global_exit, bool flushes) {
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    static _Thread_local int attempts, first_status;
    if (++attempts == 2) oriel_mpi_abort(first_status); /* telling the others has failed */
    if (attempts > 2) oriel_exit_now(first_status);
    first_status = status;
    while (atomic_flag_test_and_set(&taken)) sleep(1);
    oriel_being_ended = true;
    oriel_own_status->in_exit_handlers = true; /* so that no other PE cuts the flush short */
    if (flushes) {
        oriel_platform_flush_streams();
        oriel_platform_flush_cxx_streams();
    }
    bool alone = oriel_mpi_launch().alone;
    if (!alone) oriel_let_launcher_read();
    oriel_own_status->flushed = true;
    oriel_own_status->in_exit_handlers = false;
    if (oriel_job.phase == ORIEL_RUNNING) flush_all_pes(status, is_global_exit);
    status = oriel_hooks_exit_status(status);
    if (oriel_hooks_verdict().failed) oriel_mpi_silence_abort();
    if (!alone) {
        /* The other PEs may be waiting for this one in MPI_Init. */
        if (!oriel_mpi_ended() && !oriel_mpi_interrupted())
            oriel_mpi_start(SHMEM_THREAD_SINGLE, SHMEM_THREAD_SINGLE, false);
        /* If MPI now says that there are none, its message about an abort would only confuse. */
        if (oriel_mpi_launch().alone && oriel_mpi_end(0, false)) oriel_mpi_abort(status);
        oriel_let_launcher_read();
        oriel_sleep_ns(LAUNCHER_NS);
    }
    oriel_mpi_abort(status);
}

void oriel_end_job(int status, bool is_global_exit) { end_job(status, is_global_exit, true); }

void oriel_end_job_unflushed(int status) { end_job(status, false, false); }
