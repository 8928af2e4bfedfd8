/* In this version of Peterson's lock, a PE gives way before it says that it wants the lock. */
// says: expected
#include "../../check/corpus/corpus.h"

static long wants[2], gives_way, inside;

static void run(void) {
    if (fixed) shmem_long_atomic_swap(&wants[me], 1, 0);
    shmem_long_atomic_swap(&gives_way, me, 0);
    if (!fixed) shmem_long_atomic_swap(&wants[me], 1, 0);
    while (shmem_long_atomic_fetch(&wants[1 - me], 0) &&
           shmem_long_atomic_fetch(&gives_way, 0) == me)
        continue;
    EXPECT_EQ(shmem_long_atomic_fetch_inc(&inside, 0), 0);
    shmem_long_atomic_fetch_add(&inside, -1, 0);
    shmem_long_atomic_swap(&wants[me], 0, 0);
}
