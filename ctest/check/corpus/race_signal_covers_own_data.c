// A signal vouches only for its own data.
// says: copy of `header`
// chaos
#include "corpus.h"

static int header, body;
static uint64_t ready;

static void run(void) {
    int seven = 7;
    if (me == 0) {
        shmem_int_put(&header, &seven, 1, 1); // <-
        if (fixed) shmem_fence();
        shmem_int_put_signal(&body, &seven, 1, &ready, 1, SHMEM_SIGNAL_SET, 1);
    } else {
        shmem_signal_wait_until(&ready, SHMEM_CMP_EQ, 1);
        EXPECT_EQ(shmem_int_g(&body, 1), 7);
        EXPECT_EQ(shmem_int_g(&header, 1), 7); // <-
    }
}
