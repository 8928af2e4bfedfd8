// A consumer acknowledges, and only then clears its flag.
// says: clears this flag only after its acknowledgement
// cure: Clear the flag before the acknowledgement
// never: Make both atomic
// flags: --check
#include "corpus.h"

static long item, full, taken;

static void run(void) {
    for (long round = 1; round <= 4; round++) {
        if (me == 0) {
            shmem_long_p(&item, round, 1);
            shmem_fence();
            shmem_long_atomic_set(&full, 1, 1); // <-
            shmem_long_wait_until(&taken, SHMEM_CMP_GE, round);
            continue;
        }
        shmem_long_wait_until(&full, SHMEM_CMP_NE, 0);
        EXPECT_EQ(item, round);
        if (fixed) full = 0;
        shmem_long_atomic_set(&taken, round, 0); // <-
        if (!fixed) full = 0;                    // <-
    }
}
