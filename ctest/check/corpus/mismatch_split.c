// The PEs split with different triplets.
// says: start = 1
#include "corpus.h"

static void run(void) {
    shmem_team_t team;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, fixed ? 0 : me, 1, 1, NULL, 0, &team); // <-
}
