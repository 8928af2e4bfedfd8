/* A typed get is given a number of bytes, for a part of a larger array. */
// cure: this routine counts elements, not bytes
#include "corpus.h"

static int table[64] = {[3] = 7};

static void run(void) {
    int part[12];
    if (fixed)
        shmem_int_get(part, table, 4, 0);
    else
        shmem_int_get(part, table, 4 * sizeof(int), 0); // <-
    EXPECT_EQ(part[3], 7);
}
