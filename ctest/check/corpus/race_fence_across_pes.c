// A fence does not order data and a flag that go to different PEs.
// says: race on PE 2's copy of `data`
// pes: 3
// chaos
#include "corpus.h"

static int data, flag;

static void run(void) {
    if (me == 0) {
        shmem_int_p(&data, 7, 2); // <-
        if (fixed)
            shmem_quiet();
        else
            shmem_fence();
        shmem_int_atomic_set(&flag, 1, 1);
    } else if (me == 1) {
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1);
        EXPECT_EQ(shmem_int_g(&data, 2), 7); // <-
    }
}
