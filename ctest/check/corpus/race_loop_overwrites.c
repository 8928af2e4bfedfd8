// A loop puts changing values to one word.
// cure: A fence is enough only if nobody needs the earlier values
#include "corpus.h"

static long progress;

static void run(void) {
    for (long i = 1; i <= 4; i++) {
        shmem_long_p(&progress, i, 1 - me); // <-
        if (fixed) shmem_fence();
    }
    shmem_barrier_all();
    EXPECT_EQ(progress, 4);
}
