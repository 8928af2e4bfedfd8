// A PE waits for a counter to equal a value that it has already passed.
// says: to be == 1, but it is 2
// cure: wait with SHMEM_CMP_GE
#include "corpus.h"

static int produced;

static void run(void) {
    if (me == 0) shmem_int_atomic_add(&produced, 2, 1);
    shmem_barrier_all();
    for (int i = 1; me == 1 && i <= 2; i++)
        shmem_int_wait_until(&produced, fixed ? SHMEM_CMP_GE : SHMEM_CMP_EQ, i); // <-
    if (me == 1) EXPECT_EQ(produced, 2);
}
