// The PEs reduce into different objects.
// says: dest = `sums` (byte 4 of 8)
#include "corpus.h"

static int sums[2], source;

static void run(void) {
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &sums[fixed ? 0 : me], &source, 1); // <-
}
