/* A PE that has waited for the lock does not look again whether the table has been built. */
// says: expected
// pes: 3
#include "../../check/corpus/corpus.h"

static long lock, built, builds;

static void run(void) {
    if (!shmem_long_atomic_fetch(&built, 0)) {
        shmem_set_lock(&lock);
        if (!fixed || !shmem_long_atomic_fetch(&built, 0)) {
            shmem_long_atomic_inc(&builds, 0);
            shmem_long_atomic_set(&built, 1, 0);
        }
        shmem_clear_lock(&lock);
    }
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(builds, 1);
}
