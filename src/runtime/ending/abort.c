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
#include "tools/check/check.h"

#include <shmem.h>
#include <stdlib.h>
#include <unistd.h>

/* The patience is for a PE that is stopped, or computes with no thread to hear the request. */
#define PATIENCE_NS UINT64_C(5000000000)
enum { LOOK_NS = 500000, LAUNCHER_NS = 50000000, HOST_MATE_NS = 2000000000 };

bool oriel_may_call_mpi(void) {
    if (oriel_mpi_failed() || oriel_mpi_interrupted()) return false;
    /* A task's exit happens on its own worker, even where its other calls are offloaded. */
    return !oriel_hook_is_attached(ORIEL_HOOK_TASKS) ||
           oriel_job.mpi_thread_level == SHMEM_THREAD_MULTIPLE || oriel_mpi_on_main_thread();
}

static bool is_remote(int pe) { return pe != oriel_job.pe && !oriel_host_status_of(pe); }

/* By PE, or NULL if only this host could be told. MPI may use them until the process ends. */
static struct oriel_status_exchange *exchanges;

static void tell_all(struct oriel_status_request request) {
    oriel_host_status_send(request);
    if (!oriel_remote_status_runs() || !oriel_may_call_mpi()) return;
    if (!exchanges) exchanges = calloc((size_t)oriel_job.npes, sizeof *exchanges);
    for (int pe = 0; exchanges && pe < oriel_job.npes; pe++)
        if (is_remote(pe)) oriel_remote_status_send(&exchanges[pe], pe, request);
}

static enum oriel_pe_state state_of(int pe) {
    if (!is_remote(pe)) return oriel_pe_state_of(oriel_host_status_of(pe));
    enum oriel_pe_state state = oriel_remote_status_answer(&exchanges[pe]);
    if (state != ORIEL_PE_UNKNOWN && state != ORIEL_PE_FLUSHED)
        oriel_remote_status_send(&exchanges[pe], pe, exchanges[pe].request);
    return state;
}

/* Returns whether all have flushed. Exit handlers may take as long as they like. */
static bool await_flushes(void) {
    bool all = true;
    uint64_t deadline = oriel_now_ns() + PATIENCE_NS;
    for (int pe = 0; pe < oriel_job.npes; pe++) {
        if (pe == oriel_job.pe) continue;
        enum oriel_pe_state state = ORIEL_PE_UNKNOWN;
        while ((exchanges || !is_remote(pe)) && oriel_now_ns() < deadline) {
            state = state_of(pe);
            if (state == ORIEL_PE_FLUSHED) break;
            if (state == ORIEL_PE_EXIT_HANDLERS) deadline = oriel_now_ns() + PATIENCE_NS;
            if (exchanges) oriel_remote_status_serve(); /* others may be ending the job too */
            oriel_sleep_ns(LOOK_NS);
        }
        all &= state == ORIEL_PE_FLUSHED;
    }
    return all;
}

/* srun reports a job that was aborted as killed, and otherwise its PEs' highest status. */
static _Noreturn void exit_together(int status) {
    tell_all((struct oriel_status_request){ORIEL_REQUEST_EXIT, (uint8_t)status});
    if (exchanges) oriel_sleep_ns(LAUNCHER_NS);
    oriel_exit_now(status);
}

/* Returns only if no host-mate has ended the job. */
static void leave_to_host_mate(int status) {
    oriel_host_status_send((struct oriel_status_request){ORIEL_REQUEST_END_JOB, (uint8_t)status});
    for (uint64_t end = oriel_now_ns() + HOST_MATE_NS; oriel_now_ns() < end;
         oriel_sleep_ns(LOOK_NS)) {
        struct oriel_status_request request = oriel_host_status_request();
        if (request.kind == ORIEL_REQUEST_EXIT) oriel_exit_now(request.exit_status);
    }
}

static void flush_all_pes(int status, bool is_global_exit) {
    if (oriel_remote_status_runs() && oriel_host_status_of(oriel_job.pe) && !oriel_may_call_mpi())
        leave_to_host_mate(status);
    tell_all((struct oriel_status_request){
        is_global_exit ? ORIEL_REQUEST_GLOBAL_EXIT : ORIEL_REQUEST_FLUSH, (uint8_t)status});
    if (is_global_exit && !oriel_mpi_interrupted()) oriel_hooks_global_exit(true);
    if (await_flushes() && oriel_mpi_launch().by_srun)
        exit_together(oriel_check_exit_status(status));
}

void oriel_end_job(int status, bool is_global_exit) {
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    static _Thread_local int attempts, first_status;
    if (++attempts == 2) oriel_mpi_abort(first_status); /* telling the others has failed */
    if (attempts > 2) oriel_exit_now(first_status);
    first_status = status;
    while (atomic_flag_test_and_set(&taken)) sleep(1);
    oriel_being_ended = true;
    oriel_own_status->in_exit_handlers = true; /* so that no other PE cuts the flush short */
    oriel_platform_flush_streams();
    oriel_platform_flush_cxx_streams();
    bool alone = oriel_mpi_launch().alone;
    if (!alone) oriel_let_launcher_read();
    oriel_own_status->flushed = true;
    oriel_own_status->in_exit_handlers = false;
    if (oriel_job.phase == ORIEL_RUNNING) flush_all_pes(status, is_global_exit);
    status = oriel_check_exit_status(status);
    if (!alone) {
        /* The other PEs may be waiting for this one in MPI_Init. */
        if (!oriel_mpi_ended() && !oriel_mpi_interrupted())
            oriel_mpi_start(SHMEM_THREAD_SINGLE, false);
        oriel_let_launcher_read();
        oriel_sleep_ns(LAUNCHER_NS);
    }
    oriel_mpi_abort(status);
}
