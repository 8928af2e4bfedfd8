// A consumer acknowledges before it has read.
// cure: Read first, and then acknowledge
// flags: --check
#include "corpus.h"

static int item, sent, taken;

static void run(void) {
    for (int round = 1; round <= 2; round++) {
        if (me == 0) {
            shmem_int_p(&item, round, 1); // <-
            shmem_fence();
            shmem_int_atomic_set(&sent, round, 1);
            shmem_int_wait_until(&taken, SHMEM_CMP_GE, round);
            continue;
        }
        shmem_int_wait_until(&sent, SHMEM_CMP_GE, round);
        if (!fixed) shmem_int_atomic_set(&taken, round, 0); // <-
        EXPECT(item == round || !fixed);                    // <-
        if (fixed) shmem_int_atomic_set(&taken, round, 0);
    }
}
