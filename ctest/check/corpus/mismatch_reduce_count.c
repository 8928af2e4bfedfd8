// The PEs reduce different numbers of elements.
// says: nreduce = 3
#include "corpus.h"

static double dest[4], source[4];

static void run(void) {
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, dest, source, fixed ? 4 : 4 - me); // <-
}
