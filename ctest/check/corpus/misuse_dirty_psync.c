// pSync does not start as SHMEM_SYNC_VALUE.
// says: SHMEM_SYNC_VALUE
#include "corpus.h"

static long work[SHMEM_BARRIER_SYNC_SIZE];

static void run(void) {
    for (int i = 0; i < SHMEM_BARRIER_SYNC_SIZE; i++) work[i] = fixed ? SHMEM_SYNC_VALUE : -1;
    shmem_barrier_all();
    shmem_barrier(0, 0, pes, work); // <-
}
