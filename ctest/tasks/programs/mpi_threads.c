/* Prints how many threads and windows this PE's tasks use in MPI. With an argument, a task on
 * another thread ends the job instead. */
#include "common.h"

#include <mpi.h>
#include <pthread.h>

enum { WORKERS = 3 };
static _Thread_local bool counted;
static atomic_int threads, window_count;
static MPI_Win windows[WORKERS];

static void count_thread(void) {
    if (!counted) threads++;
    counted = true;
}

int MPI_Put(const void *from, int count, MPI_Datatype type, int rank, MPI_Aint offset,
            int target_count, MPI_Datatype target_type, MPI_Win window) {
    count_thread();
    bool known = false;
    for (int i = 0; i < window_count; i++) known |= windows[i] == window;
    if (!known) windows[window_count++] = window;
    return PMPI_Put(from, count, type, rank, offset, target_count, target_type, window);
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status) {
    count_thread();
    return PMPI_Test(request, done, status);
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
    count_thread();
    return PMPI_Iprobe(source, tag, comm, found, status);
}

int MPI_Win_flush(int rank, MPI_Win window) {
    count_thread();
    return PMPI_Win_flush(rank, window);
}

static _Thread_local bool ends_the_job;

int MPI_Isend(const void *from, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (ends_the_job) PMPI_Abort(MPI_COMM_WORLD, 1);
    return PMPI_Isend(from, count, type, rank, tag, comm, request);
}

static void end_the_job(void *unused) {
    (void)unused;
    ends_the_job = true;
    shmem_global_exit(7);
}

static long *words;

static void communicate(void *unused) {
    (void)unused;
    long *word = &words[2L * shmemx_my_worker()];
    shmem_putmem(word, (long[]){1, 1}, 2 * sizeof *word, next_pe); /* one word may be atomic */
    shmem_quiet();
    EXPECT_EQ(shmem_atomic_fetch(word, next_pe), 1);
    shmem_wait_until(word, SHMEM_CMP_EQ, 1);
}

int main(int argc, char **argv) {
    (void)argv;
    start();
    if (argc > 1 && me == 0) shmemx_task_nbi_at(end_the_job, NULL, 1);
    words = shmem_calloc(WORKERS, 2 * sizeof *words);
    for (int worker = 0; worker < WORKERS; worker++) {
        shmemx_task_nbi_at(communicate, NULL, worker);
        shmem_barrier_all();
    }
    int level;
    MPI_Query_thread(&level);
    if (me == 0)
        printf("%d threads, %d windows, %s\n", threads, window_count,
               level == MPI_THREAD_FUNNELED ? "funneled" : "not funneled");
    shmem_finalize();
    return 0;
}
