// A PE reads data whose flag was not fenced.
// says: need not be complete
// flags: --check
// chaos
#include "corpus.h"

static long data[64], flag;

static void run(void) {
    long values[64] = {[40] = 7};
    if (me == 0) {
        shmem_long_put(data, values, 64, 1); // <-
        if (fixed) shmem_fence();
        shmem_long_p(&flag, 1, 1);
    } else {
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
        EXPECT_EQ(data[40], 7); // <-
    }
}
