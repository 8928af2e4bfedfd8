#include "runtime/ending/running_threads.h"

#include "base/helper_thread.h"
#include "base/job.h"
#include "base/progress_thread.h"
#include "mpi-backend/runtime.h"
#include "platform/inspect.h"

#include <stdlib.h>

static struct oriel_thread *first_threads;
static size_t first_count;

void oriel_running_threads_start(void) {
    free(first_threads);
    first_threads = oriel_inspect_threads(&first_count);
}

/* MPI's threads sleep on file descriptors. A later thread that does is waiting for input. */
static bool runs(const struct oriel_thread *thread) {
    for (size_t i = 0; i < first_count; i++)
        if (first_threads[i].id == thread->id) return thread->state == ORIEL_THREAD_BUSY;
    return thread->state != ORIEL_THREAD_PARKED;
}

bool oriel_at_most_threads_run(int count) {
    size_t found;
    struct oriel_thread *threads = oriel_inspect_threads(&found);
    int running = 0;
    for (size_t i = 0; i < found; i++) running += runs(&threads[i]);
    free(threads);
    bool looks_for_dead = oriel_mpi_launch().by_srun && oriel_job.host_pes > 1;
    return found && running <= count + oriel_progress_thread_runs() + looks_for_dead;
}

int oriel_count_program_threads(void) {
    size_t found;
    struct oriel_thread *threads = oriel_inspect_threads(&found);
    if (!threads) return -1;
    int count = 0;
    for (size_t i = 0; i < found; i++) count += !oriel_is_helpers_mask(threads[i].blocked_signals);
    free(threads);
    return count;
}
