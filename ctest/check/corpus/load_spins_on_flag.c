// A PE waits for a flag with a loop of loads.
// cure: Wait with shmem_wait_until
// never: Put a barrier
// flags: --check
#include "corpus.h"

static int data, ready;

static void run(void) {
    if (me == 0) {
        shmem_int_p(&data, 7, 1);
        shmem_fence();
        shmem_int_p(&ready, 1, 1); // <-
        return;
    }
    if (fixed)
        shmem_int_wait_until(&ready, SHMEM_CMP_EQ, 1);
    else
        while (!*(volatile int *)&ready) continue; // <-
    EXPECT_EQ(data, 7);
}
