/* PE 1 waits for a word that is set only when it sleeps, both before and after some heartbeats. If
 * they kept it awake, the job would hang. */
#define _GNU_SOURCE
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

/* A PE sends its own heartbeats, and acknowledges those that it gets. */
enum { SENDS_ASLEEP = 3 };

static _Thread_local bool is_waiter;
static atomic_int sends;
static long over;

int MPI_Isend(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request) {
    sends++;
    return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int nanosleep(const struct timespec *duration, struct timespec *left) {
    static int sends_at_first_sleep = -1;
    if (is_waiter && sends_at_first_sleep < 0) sends_at_first_sleep = sends;
    if (is_waiter && sends >= sends_at_first_sleep + SENDS_ASLEEP) over = 1;
    return clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left) ? -1 : 0;
}

int main(void) {
    shmem_init();
    if (shmem_my_pe() == 1) {
        is_waiter = true;
        shmem_long_wait_until(&over, SHMEM_CMP_EQ, 1);
        is_waiter = false;
        shmem_long_atomic_set(&over, 1, 0);
    }
    while (!__atomic_load_n(&over, __ATOMIC_ACQUIRE))
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    shmem_finalize();
    return 0;
}
