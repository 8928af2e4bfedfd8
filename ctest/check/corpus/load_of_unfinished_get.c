// A PE reads the buffer of a non-blocking get after a fence.
// cure: in use until a quiet
// flags: --check
// chaos
#include "corpus.h"

static long source = 7;

static void run(void) {
    long buffer = 0;
    shmem_long_get_nbi(&buffer, &source, 1, 1 - me); // <-
    if (fixed)
        shmem_quiet();
    else
        shmem_fence();
    EXPECT_EQ(buffer, 7); // <-
}
