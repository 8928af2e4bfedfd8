// A reduction's buffers overlap in part.
// says: dest and source overlap
#include "corpus.h"

static int data[8];

static void run(void) {
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, data + (fixed ? 0 : 2), data, 4); // <-
}
