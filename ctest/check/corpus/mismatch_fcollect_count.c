/* The PEs give fcollect different numbers of elements. */
// cure: use collect
#include "corpus.h"

static int mine[2] = {1, 2}, all[4];

static void run(void) {
    if (fixed)
        shmem_int_collect(SHMEM_TEAM_WORLD, all, mine, me + 1);
    else
        shmem_int_fcollect(SHMEM_TEAM_WORLD, all, mine, me + 1); // <-
    EXPECT_EQ(all[2], 2);
}
