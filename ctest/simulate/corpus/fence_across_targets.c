/* A fence orders the puts to one PE only, so the third PE may read the data too early. */
// says: expected
// pes: 3
#include "../../check/corpus/corpus.h"

static long data, ready;

static void run(void) {
    if (me == 0) {
        shmem_long_p(&data, 42, 1);
        if (fixed)
            shmem_quiet();
        else
            shmem_fence();
        shmem_long_atomic_set(&ready, 1, 2);
    } else if (me == 2) {
        shmem_long_wait_until(&ready, SHMEM_CMP_EQ, 1);
        EXPECT_EQ(shmem_long_g(&data, 1), 42);
    }
}
