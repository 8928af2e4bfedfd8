/* Each PE raises its flag and then reads the other's, but its own may not have arrived. */
// says: expected
#include "../../check/corpus/corpus.h"

static long raised[2], entered;

static void run(void) {
    shmem_long_atomic_set(&raised[me], 1, 1 - me);
    if (fixed) shmem_quiet();
    if (!shmem_long_atomic_fetch(&raised[1 - me], me)) shmem_long_atomic_inc(&entered, 0);
    shmem_barrier_all();
    EXPECT(entered < 2);
}
