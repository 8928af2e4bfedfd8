/* Each PE drops its reference, and then looks whether that was the last. */
// says: expected
// pes: 3
#include "../../check/corpus/corpus.h"

static long references = 3, frees;

static void run(void) {
    long left = shmem_long_atomic_fetch_add(&references, -1, 0) - 1;
    if (!fixed) left = shmem_long_atomic_fetch(&references, 0);
    if (left == 0) shmem_long_atomic_inc(&frees, 0);
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(frees, 1);
}
