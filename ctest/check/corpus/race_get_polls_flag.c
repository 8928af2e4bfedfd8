// A PE polls another's flag with gets.
// cure: Poll with shmem_atomic_fetch
#include "corpus.h"

static int data, ready;

static void run(void) {
    if (me == 0) {
        data = 7;
        shmem_quiet();
        shmem_int_atomic_set(&ready, 1, 0); // <-
        return;
    }
    int seen;
    do {
        seen = fixed ? shmem_int_atomic_fetch(&ready, 0) : shmem_int_g(&ready, 0); // <-
    } while (!seen);
    EXPECT_EQ(shmem_int_g(&data, 0), 7);
}
