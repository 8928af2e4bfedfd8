// A put sends the private buffer of an unfinished get.
// says: private buffer
// chaos
#include "corpus.h"

static long source = 7, dest;

static void run(void) {
    long buffer = 0;
    shmem_long_get_nbi(&buffer, &source, 1, 1 - me); // <-
    if (fixed) shmem_quiet();
    shmem_long_put(&dest, &buffer, 1, 1 - me); // <-
    shmem_barrier_all();
    EXPECT_EQ(dest, 7);
}
