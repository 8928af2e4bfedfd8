// All PEs count votes with a get and a put.
// says: writes it back at
// cure: Make each update one atomic
// never: quiet
// pes: 3
#include "corpus.h"

static long votes[2];

static void run(void) {
    for (int i = 0; i < 10; i++) {
        if (fixed) {
            shmem_long_atomic_add(&votes[i % 2], 1, 0);
            continue;
        }
        long before = shmem_long_g(&votes[i % 2], 0); // <-
        shmem_long_p(&votes[i % 2], before + 1, 0);   // <-
    }
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(votes[1], 5 * pes);
}
