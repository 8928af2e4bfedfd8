// The part that shmem_realloc adds is summed, but never set.
// says: element 2 of the block from shmem_realloc
// says: which was never written
#include "corpus.h"

static double sums[4];

static void run(void) {
    double *parts = shmem_realloc(shmem_calloc(2, sizeof *parts), 4 * sizeof *parts);
    if (fixed) parts[2] = parts[3] = 0;
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, sums, parts, 4); // <-
}
