// A PE reads another's dest, but the other may still be in the collective.
// says: copy of `total`
#include "corpus.h"

static int part, total;

static void run(void) {
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &total, &part, 1); // <-
    if (fixed) shmem_sync_all();
    shmem_int_g(&total, 1 - me); // <-
}
