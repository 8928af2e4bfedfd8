// The sender sets its own copy of the flag.
// says: PE 0's copy does have such a value
// cure: send the value to each PE that waits
#include "corpus.h"

static int data, flag;

static void run(void) {
    if (me == 0) {
        shmem_int_p(&data, 7, 1);
        shmem_fence();
        shmem_int_atomic_set(&flag, 1, fixed ? 1 : me); // <-
    } else {
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); // <-
        EXPECT_EQ(data, 7);
    }
}
