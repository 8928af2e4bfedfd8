// Nothing keeps a flag behind its data.
// says: need not be complete
// says: can overtake this data
// cure: fence it before a flag
// chaos
#include "corpus.h"

static int data, flag;

static void run(void) {
    if (me == 0) {
        shmem_int_p(&data, 7, 1); // <-
        if (fixed) shmem_fence();
        shmem_int_atomic_set(&flag, 1, 1);
    } else {
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1);
        EXPECT_EQ(shmem_int_g(&data, 1), 7); // <-
    }
}
