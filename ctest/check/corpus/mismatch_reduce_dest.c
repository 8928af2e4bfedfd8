// The PEs reduce into different objects.
// says: dest = `sums[1]`
#include "corpus.h"

static int sums[2], source;

static void run(void) {
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &sums[fixed ? 0 : me], &source, 1); // <-
}
