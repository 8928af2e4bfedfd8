#include "mpi-backend/ending.h"

#include "base/clock.h"
#include "base/errors.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/runtime.h"
#include "mpi-backend/workarounds/pmi.h"
#include "mpi-backend/workarounds/table.h"
#include "mpi-backend/workarounds/workarounds.h"
#include "platform/inspect.h"
#include "platform/process_exit.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINGER_SECONDS = 3 };
enum { FAILING_PATIENCE_NS = 2000000000, YIELD_NS = 2000000, MAX_SLEEP_NS = 5000000 };

atomic_uint oriel_ending_steps;

static _Thread_local enum oriel_mpi_caller own_caller;
static bool finalizing, user_finalized;
static atomic_bool aborts_silently;
static MPI_Comm last_comm = MPI_COMM_NULL; /* from the last shmem_finalize to the next step */

void oriel_mpi_disconnect(void) {
    if (oriel_mpi_owned())
        last_comm = oriel_comm;
    else
        MPI_Comm_free(&oriel_comm);
    oriel_comm = MPI_COMM_NULL;
}

/* After shmem_finalize each process either starts again or ends MPI. Both are collective, so a
 * mixture would hang. Each element is 1 + the highest rank that takes that step, or 0. */
enum step { RESTART, END, END_WITHOUT_FINALIZE, STEPS };
static int ranks_by_step[STEPS];

static bool compare_next_steps(enum step mine, uint64_t patience_ns) {
    static MPI_Request request;
    memset(ranks_by_step, 0, sizeof ranks_by_step);
    MPI_Comm_rank(last_comm, &ranks_by_step[mine]);
    ranks_by_step[mine]++;
    oriel_mpi_check(
        MPI_Iallreduce(MPI_IN_PLACE, ranks_by_step, STEPS, MPI_INT, MPI_MAX, last_comm, &request),
        "MPI_Iallreduce");
    uint64_t start = oriel_now_ns();
    for (int done;;) {
        oriel_mpi_check(MPI_Test(&request, &done, MPI_STATUS_IGNORE), "MPI_Test");
        if (done) break;
        oriel_ending_steps++;
        uint64_t waited = oriel_now_ns() - start;
        if (waited > patience_ns) return false;
        if (waited < YIELD_NS)
            sched_yield();
        else
            oriel_sleep_ns(waited / 32 < MAX_SLEEP_NS ? waited / 32 : MAX_SLEEP_NS);
    }
    if (!ranks_by_step[END_WITHOUT_FINALIZE]) MPI_Comm_free(&last_comm);
    return true;
}

void oriel_mpi_await_restart(void) {
    if (last_comm == MPI_COMM_NULL) return;
    compare_next_steps(RESTART, UINT64_MAX);
    /* That process ends the job, with its own status. */
    while (ranks_by_step[END] || ranks_by_step[END_WITHOUT_FINALIZE]) pause();
}

static bool others_end_too(const char *routine, int status, enum step mine) {
    if (last_comm == MPI_COMM_NULL) return status == 0 && mine == END;
    if (!compare_next_steps(mine, status ? FAILING_PATIENCE_NS : UINT64_MAX)) return false;
    if (ranks_by_step[RESTART] && status == 0)
        oriel_fail((struct oriel_site){.routine = routine},
                   "PE %d has called shmem_init again and waits for this PE; all PEs must call it",
                   ranks_by_step[RESTART] - 1);
    return !ranks_by_step[RESTART];
}

/* No barrier can follow, so the last messages get some time to arrive before sockets close. */
static void sign_off(void) {
    enum { DELIVERY_NS = 100000000 };
    if (oriel_job.real_host.size < oriel_job.npes) {
        int unused;
        for (uint64_t end = oriel_now_ns() + DELIVERY_NS; oriel_now_ns() < end; sched_yield())
            MPI_Iprobe(MPI_ANY_SOURCE, ORIEL_TAG_UNUSED, last_comm, &unused, MPI_STATUS_IGNORE);
        oriel_sleep_fully_ns(UINT64_C(3) * DELIVERY_NS);
    }
    oriel_mpi_abandon();
    oriel_pmi_finalize();
    oriel_pmix_finalize();
}

static int finalize(void) {
    finalizing = true;
    if (ranks_by_step[END_WITHOUT_FINALIZE]) {
        sign_off();
        return MPI_SUCCESS;
    }
    oriel_mpi_enter_blocking();
    int code = MPI_Finalize(); /* not PMPI: a tool in the program must see it */
    oriel_mpi_leave_blocking();
    return code;
}

bool oriel_mpi_end(int status, bool lacks_libc) {
    if (!oriel_mpi_owned()) return true;
    if (!others_end_too("exit", status, lacks_libc ? END_WITHOUT_FINALIZE : END)) return false;
    finalize();
    if (!ranks_by_step[END_WITHOUT_FINALIZE]) oriel_workarounds_before_leaving();
    return true;
}

int oriel_mpi_user_finalize(bool still_needed) {
    if (finalizing || !oriel_mpi_running()) return PMPI_Finalize();
    if (still_needed) {
        user_finalized = true;
        oriel_mpi_take_ownership();
        return MPI_SUCCESS;
    }
    others_end_too("MPI_Finalize", 0, END);
    return finalize();
}

bool oriel_mpi_user_finalized(void) { return (user_finalized && !finalizing) || oriel_mpi_ended(); }

uintptr_t oriel_mpi_code(void) { return (uintptr_t)PMPI_Init; }

void oriel_mpi_set_caller(enum oriel_mpi_caller caller) { own_caller = caller; }

bool oriel_mpi_interrupted(void) {
    return own_caller == ORIEL_HANDLER_INSIDE_MPI || oriel_platform_called_from(oriel_mpi_code());
}

static void linger(void) {
    oriel_platform_freeze_other_threads(); /* they would see the other PEs go */
    for (unsigned left = LINGER_SECONDS; left > 0;) left = sleep(left);
}

void oriel_mpi_silence_abort(void) { aborts_silently = true; }

/* MPICH prints its text from this process. Open MPI has its launcher print it, so there the
 * launcher is told directly, unless a debugger may be waiting at MPI_Abort. */
static void silence_abort(int status) {
    if (!oriel_inspect_is_debugged(oriel_inspect_thread_id()) && oriel_pmix_abort(status))
        _exit(status);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) dup2(nowhere, STDERR_FILENO);
}

void oriel_mpi_abort(int status) {
    bool for_handler = own_caller != ORIEL_NO_HANDLER;
    oriel_workarounds_before_abort(status, for_handler || oriel_mpi_interrupted());
    if (!oriel_mpi_running()) _exit(status);
    /* MPI_Abort exits at once. It also prints, and a handler may have interrupted a stream. */
    bool lingers = oriel_workaround_on(ORIEL_WORKAROUND_LINGERING_ABORT);
    if ((lingers || for_handler) && oriel_pmix_abort(status)) {
        if (lingers) linger();
        _exit(status);
    }
    if (aborts_silently) silence_abort(status);
    /* Not Oriel's communicator: MPICH has failed to spread an abort on a duplicate. */
    MPI_Abort(MPI_COMM_WORLD, status);
    _exit(status);
}

void oriel_mpi_abort_from_handler(int status) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_PMI_ABORT)) oriel_pmi_abort(status);
    _exit(status);
}
