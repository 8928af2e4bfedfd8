// One PE takes the minimum where the other takes the maximum.
// says: shmem_int_min_reduce
#include "corpus.h"

static int dest, source;

static void run(void) {
    if (fixed || me == 0)
        shmem_int_max_reduce(SHMEM_TEAM_WORLD, &dest, &source, 1); // <-
    else
        shmem_int_min_reduce(SHMEM_TEAM_WORLD, &dest, &source, 1); // <-
}
