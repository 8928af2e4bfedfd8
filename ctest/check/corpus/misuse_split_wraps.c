// A split runs past the end of its parent, and its result is not checked.
// says: SHMEM_TEAM_INVALID
#include "corpus.h"

static void run(void) {
    shmem_team_t team;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, fixed ? 0 : 1, 1, pes, NULL, 0, &team); // <-
    shmem_team_sync(team);                                                             // <-
}
