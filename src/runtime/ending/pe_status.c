#include "runtime/ending/pe_status.h"

#include "base/clock.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/limits.h"
#include "mpi-backend/runtime.h"
#include "platform/cxx_streams.h"
#include "platform/inspect.h"
#include "platform/pipes.h"
#include "platform/process_exit.h"

#include <shmem.h>
#include <unistd.h>

static struct oriel_pe_status private_status;
struct oriel_pe_status *_Atomic oriel_own_status = &private_status;
atomic_bool oriel_being_ended;

enum oriel_pe_state oriel_pe_state_of(const struct oriel_pe_status *status) {
    if (status->in_exit_handlers) return ORIEL_PE_EXIT_HANDLERS;
    if (status->flushed) return ORIEL_PE_FLUSHED;
    if (status->exited) return ORIEL_PE_EXITED;
    uint64_t now = oriel_now_ns();
    if (now < status->blocked_until_ns) return ORIEL_PE_BLOCKED;
    return now < status->polls_until_ns ? ORIEL_PE_POLLING : ORIEL_PE_WORKING;
}

struct oriel_pe_report oriel_pe_report_of(const struct oriel_pe_status *status) {
    return (struct oriel_pe_report){oriel_pe_state_of(status), status->finalizes};
}

/* A launcher that hears of an abort drops what it has not yet passed on. */
void oriel_let_launcher_read(void) {
    if (oriel_await_pipe_reader(STDOUT_FILENO)) oriel_await_pipe_reader(STDERR_FILENO);
}

void oriel_exit_now(int status) {
    oriel_being_ended = true;
    _exit(status);
}

uint64_t oriel_patience_ns(void) { return oriel_limit(5000000000, 2500000000); }

/* Where PEs outnumber cores, threads that transfer can keep a poll out of MPI for many seconds. */
uint64_t oriel_flush_patience_ns(void) {
    bool may_starve =
        oriel_job.crowded && oriel_job.served && oriel_job.thread_level == SHMEM_THREAD_MULTIPLE;
    return oriel_patience_ns() * (may_starve ? 4 : 1);
}

uint64_t oriel_halt_patience_ns(void) { return oriel_flush_patience_ns() * 2 / 5; }

/* A PE that still communicates when another ends gets errors from MPI, which prints them and may
 * change the job's status. So all PEs stand still before the first one ends. Under srun each then
 * exits by itself, since srun would report an aborted job as killed. */
static _Noreturn void halt(int status) {
    enum { OTHERS_HALT_NS = 200000000 };
    oriel_being_ended = true;
    bool by_srun = oriel_mpi_launch().by_srun;
    oriel_platform_freeze_other_threads();
    oriel_sleep_fully_ns(by_srun ? OTHERS_HALT_NS : 2 * oriel_patience_ns());
    oriel_exit_now(status);
}

void oriel_status_obey(struct oriel_status_request request) {
    if (request.kind < ORIEL_REQUEST_FLUSH) return;
    if (request.kind == ORIEL_REQUEST_HALT) halt(request.exit_status);
    oriel_mpi_expect_deaths();
    if (oriel_own_status->in_exit_handlers) return;
    if (request.kind == ORIEL_REQUEST_GLOBAL_EXIT && request.exit_status == 0)
        oriel_hooks_exit_status(0); /* a tool may have a last word */
    oriel_platform_flush_streams();
    oriel_platform_flush_cxx_streams();
    oriel_let_launcher_read();
    oriel_own_status->flushed = true;
}
