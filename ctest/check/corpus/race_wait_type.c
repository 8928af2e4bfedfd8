// A wait reads half of a word that an atomic sets.
// cure: its own type
#include "corpus.h"

static long flag;

static void run(void) {
    if (me == 0)
        shmem_long_atomic_set(&flag, -1, 1); // <-
    else if (fixed)
        shmem_long_wait_until(&flag, SHMEM_CMP_NE, 0);
    else
        shmem_int_wait_until((int *)&flag, SHMEM_CMP_NE, 0); // <-
    shmem_barrier_all();
    if (me == 1) EXPECT_EQ(flag, -1);
}
