// The dest of an fcollect has room for one PE's part.
// says: dest overruns
#include "corpus.h"

static long part[4];

static void run(void) {
    long *all = shmem_malloc(sizeof part * (fixed ? pes : 1)); // <-
    shmem_long_fcollect(SHMEM_TEAM_WORLD, all, part, 4);       // <-
}
