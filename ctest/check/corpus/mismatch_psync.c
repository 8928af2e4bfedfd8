// The members of an active set pass different pSync arrays.
// says: pSync = `work`
#include "corpus.h"

static long work[2][SHMEM_BARRIER_SYNC_SIZE];

static void run(void) {
    shmem_barrier(0, 0, pes, work[fixed ? 0 : me]); // <-
}
