// All PEs add a vector to PE 0's with a get, a put and a quiet.
// cure: hold a lock from before the read until after the write
// pes: 3
#include "corpus.h"

static double sums[4];
static long lock;

static void run(void) {
    double copy[4];
    if (fixed) shmem_set_lock(&lock);
    shmem_double_get(copy, sums, 4, 0); // <-
    for (int i = 0; i < 4; i++) copy[i] += i;
    shmem_double_put(sums, copy, 4, 0); // <-
    shmem_quiet();
    if (fixed) shmem_clear_lock(&lock);
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(sums[3], 3 * pes);
}
