// The last word of a put serves as its flag.
// says: race
// flags: --check
#include "corpus.h"

static long message[8];

static void run(void) {
    long values[8] = {7, [7] = 1};
    if (me == 0) {
        shmem_long_put(message, values, fixed ? 7 : 8, 1); // <-
        shmem_fence();
        if (fixed) shmem_long_p(&message[7], 1, 1);
    } else {
        shmem_long_wait_until(&message[7], SHMEM_CMP_EQ, 1);
        EXPECT_EQ(message[0], 7); // <-
    }
}
