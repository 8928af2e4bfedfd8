// A PE reuses the source of a non-blocking put.
// says: in use until a quiet
// flags: --check
// chaos
#include "corpus.h"

static long data[2];

static void run(void) {
    long *buffer = malloc(sizeof *buffer);
    for (int i = 0; i < 2; i++) {
        *buffer = i;                                     // <-
        shmem_long_put_nbi(&data[i], buffer, 1, 1 - me); // <-
        if (fixed) shmem_quiet();
    }
    shmem_barrier_all();
    EXPECT_EQ(data[0], 0);
    free(buffer);
}
