// A flag is cleared after the barrier that ends each round.
// says: does not wait for that
// says: after its 1st shmem_barrier_all
// cure: count up, and wait with SHMEM_CMP_GE
// flags: --check
#include "corpus.h"

static int halo, flag;

static void run(void) {
    for (int round = 1; round <= 3; round++) {
        if (me == 0) {
            shmem_int_p(&halo, round, 1);
            shmem_fence();
            shmem_int_atomic_inc(&flag, 1); // <-
        } else {
            shmem_int_wait_until(&flag, SHMEM_CMP_GE, fixed ? round : 1);
            EXPECT_EQ(halo, round);
        }
        shmem_barrier_all();
        if (me == 1 && !fixed) flag = 0; // <-
    }
}
