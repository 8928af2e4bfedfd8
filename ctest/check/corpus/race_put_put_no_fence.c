// A PE puts twice to one word with no fence.
// cure: Put a fence between them
// chaos
#include "corpus.h"

static int value;

static void run(void) {
    if (me == 0) {
        shmem_int_p(&value, 1, 1); // <-
        if (fixed) shmem_fence();
        shmem_int_p(&value, 2, 1); // <-
    }
    shmem_barrier_all();
    if (me == 1) EXPECT_EQ(value, 2);
}
