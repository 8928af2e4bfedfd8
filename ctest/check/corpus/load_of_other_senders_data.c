// After a wait for any sender, a PE reads the data of both.
// says: race
// flags: --check
// pes: 3
#include "corpus.h"

static int data[2], flags[2];

static void run(void) {
    if (me) {
        shmem_int_p(&data[me - 1], me, 0); // <-
        shmem_fence();
        shmem_int_atomic_set(&flags[me - 1], 1, 0);
        return;
    }
    usleep(50000);
    if (fixed)
        shmem_int_wait_until_all(flags, 2, NULL, SHMEM_CMP_EQ, 1);
    else
        shmem_int_wait_until_any(flags, 2, NULL, SHMEM_CMP_EQ, 1);
    EXPECT_EQ(data[0] + data[1], 3); // <-
}
