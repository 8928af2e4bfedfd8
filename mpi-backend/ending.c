#include "mpi-backend/ending.h"

#include "base/clock.h"
#include "base/errors.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/runtime.h"
#include "mpi-backend/workarounds/table.h"
#include "mpi-backend/workarounds/workarounds.h"
#include "platform/inspect.h"
#include "platform/process_exit.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINGER_SECONDS = 3 };
enum { FAILING_PATIENCE_NS = 2000000000, YIELD_NS = 2000000, MAX_SLEEP_NS = 5000000 };

static atomic_bool aborting;
static bool finalizing, user_finalized;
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
enum step { RESTART, END, STEPS };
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
        uint64_t waited = oriel_now_ns() - start;
        if (waited > patience_ns) return false;
        if (waited < YIELD_NS)
            sched_yield();
        else
            oriel_sleep_ns(waited / 32 < MAX_SLEEP_NS ? waited / 32 : MAX_SLEEP_NS);
    }
    MPI_Comm_free(&last_comm);
    return true;
}

void oriel_mpi_await_restart(void) {
    if (last_comm == MPI_COMM_NULL) return;
    compare_next_steps(RESTART, UINT64_MAX);
    while (ranks_by_step[END]) pause(); /* that process ends the job, with its own status */
}

static bool others_end_too(const char *routine, int status) {
    if (last_comm == MPI_COMM_NULL) return status == 0;
    if (!compare_next_steps(END, status ? FAILING_PATIENCE_NS : UINT64_MAX)) return false;
    if (ranks_by_step[RESTART] && status == 0)
        oriel_fail((struct oriel_site){.routine = routine},
                   "PE %d has called shmem_init again and waits for this PE; all PEs must call it",
                   ranks_by_step[RESTART] - 1);
    return !ranks_by_step[RESTART];
}

static int finalize(void) {
    finalizing = true;
    oriel_mpi_enter_blocking();
    int code = MPI_Finalize(); /* not PMPI: a tool in the program must see it */
    oriel_mpi_leave_blocking();
    return code;
}

bool oriel_mpi_end(int status) {
    if (!oriel_mpi_owned()) return true;
    if (!others_end_too("exit", status)) return false;
    finalize();
    oriel_workarounds_before_leaving();
    return true;
}

int oriel_mpi_user_finalize(bool still_needed) {
    if (finalizing || !oriel_mpi_running()) return PMPI_Finalize();
    if (still_needed) {
        user_finalized = true;
        oriel_mpi_take_ownership();
        return MPI_SUCCESS;
    }
    others_end_too("MPI_Finalize", 0);
    return finalize();
}

bool oriel_mpi_user_finalized(void) { return (user_finalized && !finalizing) || oriel_mpi_ended(); }

bool oriel_mpi_interrupted(void) { return oriel_platform_called_from((uintptr_t)PMPI_Init); }

void oriel_mpi_abort(int status) {
    oriel_workarounds_before_abort(status, oriel_mpi_interrupted());
    /* Not Oriel's communicator: MPICH has failed to spread an abort on a duplicate. */
    aborting = oriel_mpi_running();
    if (aborting) MPI_Abort(MPI_COMM_WORLD, status);
    _exit(status);
}

void oriel_mpi_before_immediate_exit(void) {
    if (!aborting || !oriel_workaround_on(ORIEL_WORKAROUND_LINGERING_ABORT)) return;
    oriel_platform_freeze_other_threads(); /* they would see the other PEs go */
    for (unsigned left = LINGER_SECONDS; left > 0;) left = sleep(left);
}
