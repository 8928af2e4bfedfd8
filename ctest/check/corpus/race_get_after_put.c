// A PE reads back its put after a fence, which does not order gets.
// cure: Complete it with a quiet on its context; a fence is not enough
// chaos
#include "corpus.h"

static int value;

static void run(void) {
    shmem_int_p(&value, 7, 1 - me); // <-
    if (fixed)
        shmem_quiet();
    else
        shmem_fence();
    EXPECT_EQ(shmem_int_g(&value, 1 - me), 7); // <-
}
