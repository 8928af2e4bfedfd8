#include "runtime/ending/host_status.h"

#include "base/errors.h"
#include "base/helper_thread.h"
#include "base/job.h"
#include "collectives/host_memory.h"
#include "core/team.h"
#include "mpi-backend/runtime.h"
#include "platform/process_exit.h"
#include "runtime/ending/polling_pes.h"

#include <pthread.h>
#include <shmem.h>
#include <sys/mman.h>

enum { LOOK_FOR_DEAD_NS = 500000000 };

static struct host_status {
    _Atomic uint32_t changes;
    _Atomic struct oriel_status_request request;
    atomic_bool end_job_claimed;
    struct {
        struct oriel_pe_status status;
        struct oriel_process_id process;
        atomic_bool present;
    } pes[];
} * _Atomic host;

static pthread_t thread;
static atomic_bool thread_runs;
static struct oriel_pe_status *private_status;
static _Atomic struct oriel_status_request private_request; /* if there is no `host` */

static size_t host_bytes(void) {
    return sizeof *host + (size_t)oriel_job.host_pes * sizeof *host->pes;
}

static void wake_threads(struct host_status *shared) {
    shared->changes++;
    oriel_platform_wake(&shared->changes);
}

static void check_next_pe_lives(void) {
    int next = (oriel_job.host_rank + 1) % oriel_job.host_pes;
    bool died = host->pes[next].present && oriel_platform_has_ended(host->pes[next].process) &&
                host->pes[next].present;
    struct oriel_status_request request = host->request;
    if (!died || request.kind == ORIEL_REQUEST_HALT) return;
    host->pes[next].status.in_exit_handlers = false;
    host->pes[next].status.flushed = true;
    oriel_fail((struct oriel_site){.routine = "srun"}, "PE %d has died, so the job ends",
               oriel_job.host_members[next]);
}

static void obey(struct oriel_status_request request) {
    oriel_status_obey(request);
    if (request.kind == ORIEL_REQUEST_END_JOB && !oriel_own_status->in_exit_handlers &&
        oriel_job.mpi_thread_level == SHMEM_THREAD_MULTIPLE &&
        !atomic_exchange(&host->end_job_claimed, true))
        oriel_abort_job(request.exit_status);
}

/* srun lets the other PEs run on when one dies. Every other launcher ends them. */
static void *watch(void *unused) {
    bool looks_for_dead = oriel_mpi_launch().by_srun;
    for (uint16_t obeyed = ORIEL_REQUEST_STATE;;) {
        uint32_t seen = host->changes;
        if (!thread_runs) return unused;
        struct oriel_status_request request = host->request;
        if (request.kind > obeyed && !oriel_being_ended) obey(request);
        obeyed = request.kind;
        if (looks_for_dead) check_next_pe_lives();
        uint64_t rest_ns = looks_for_dead ? LOOK_FOR_DEAD_NS : 0;
        if (request.kind == ORIEL_REQUEST_SURVEY && !oriel_own_status->exited) {
            oriel_sample_polls();
            rest_ns = ORIEL_POLL_SAMPLE_NS;
        }
        oriel_platform_sleep_on(&host->changes, seen, rest_ns);
    }
}

void oriel_host_status_start(const struct oriel_call *call) {
    *oriel_own_status = (struct oriel_pe_status){0};
    private_request = (struct oriel_status_request){0};
    if (oriel_job.host_pes == 1) return;
    host = oriel_host_memory(call, oriel_host_group(), host_bytes());
    if (!host) return;
    private_status = atomic_exchange(&oriel_own_status, &host->pes[oriel_job.host_rank].status);
    host->pes[oriel_job.host_rank].process = oriel_platform_process_id();
    host->pes[oriel_job.host_rank].present = true;
    thread_runs = true;
    if (!oriel_start_helper_thread(&thread, NULL, watch))
        oriel_fail(call->site, "cannot start a thread; raise the limit on processes (ulimit -u) or "
                               "on address space (ulimit -v)");
}

void oriel_host_status_stop(void) {
    if (!host) return;
    thread_runs = false;
    wake_threads(host);
    pthread_join(thread, NULL);
    host->pes[oriel_job.host_rank].present = false;
    atomic_exchange(&oriel_own_status, private_status)->flushed = true;
    munmap(atomic_exchange(&host, NULL), host_bytes());
}

bool oriel_host_status_covers_job(void) {
    return oriel_job.npes == 1 || (host && oriel_job.one_host);
}

const struct oriel_pe_status *oriel_host_status_of(int pe) {
    struct host_status *shared = host;
    int host_rank = shared ? oriel_host_rank_of(pe) : -1;
    return host_rank >= 0 ? &shared->pes[host_rank].status : NULL;
}

struct oriel_summary oriel_host_summary(void) {
    struct host_status *shared = host;
    struct oriel_summary summary = {0};
    if (!shared) oriel_summary_add_pe(&summary, oriel_job.pe, oriel_pe_state_of(oriel_own_status));
    for (int rank = 0; shared && rank < oriel_job.host_pes; rank++)
        oriel_summary_add_pe(&summary, oriel_job.host_members[rank],
                             oriel_pe_state_of(&shared->pes[rank].status));
    return summary;
}

static bool raise_request(_Atomic struct oriel_status_request *highest,
                          struct oriel_status_request request) {
    for (struct oriel_status_request old = *highest; old.kind < request.kind;)
        if (atomic_compare_exchange_weak(highest, &old, request)) return true;
    return false;
}

void oriel_host_status_send(struct oriel_status_request request) {
    struct host_status *shared = host;
    if (!raise_request(shared ? &shared->request : &private_request, request)) return;
    if (shared)
        wake_threads(shared);
    else if (!oriel_being_ended)
        oriel_status_obey(request);
}

struct oriel_status_request oriel_host_status_request(void) {
    struct host_status *shared = host;
    return atomic_load(shared ? &shared->request : &private_request);
}

bool oriel_host_status_has_stand_in(void) {
    struct host_status *shared = host;
    return shared && shared->end_job_claimed;
}
