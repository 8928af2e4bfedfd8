/* PE 0 replies, and only then clears the flag, which may already be the next one. */
// says: deadlock
#include "../../check/corpus/corpus.h"

static long request, replies;

static void run(void) {
    for (long round = 1; round <= 3; round++) {
        if (me == 1) {
            shmem_long_atomic_set(&request, 1, 0);
            shmem_long_wait_until(&replies, SHMEM_CMP_EQ, round);
            continue;
        }
        shmem_long_wait_until(&request, SHMEM_CMP_EQ, 1);
        if (fixed) shmem_long_atomic_swap(&request, 0, 0);
        shmem_long_atomic_inc(&replies, 1);
        if (!fixed) shmem_long_atomic_swap(&request, 0, 0);
    }
}
