// A reduction reads a word that atomics still update.
// says: copy of `count`
#include "corpus.h"

static int count, total;

static void run(void) {
    shmem_int_atomic_inc(&count, 1 - me); // <-
    if (fixed) shmem_barrier_all();
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &total, &count, 1); // <-
}
