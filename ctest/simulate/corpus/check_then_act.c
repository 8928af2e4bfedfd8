/* A PE sees that the job has no owner, and takes it in a second step. */
// says: expected
#include "../../check/corpus/corpus.h"

static long owner, winners;

static bool take_job(void) {
    if (fixed) return shmem_long_atomic_compare_swap(&owner, 0, me + 1, 0) == 0;
    if (shmem_long_atomic_fetch(&owner, 0) != 0) return false;
    shmem_long_atomic_swap(&owner, me + 1, 0);
    return true;
}

static void run(void) {
    if (take_job()) shmem_long_atomic_inc(&winners, 0);
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(winners, 1);
}
