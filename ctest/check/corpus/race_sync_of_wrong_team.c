// The reader is not in the team that synchronizes.
// says: copy of `data`
// pes: 3
#include "corpus.h"

static int data;

static void run(void) {
    shmem_team_t team = new_team(0, fixed ? 2 : 1, 2);
    if (me == 0) shmem_int_p(&data, 7, 1); // <-
    shmem_quiet();
    if (team != SHMEM_TEAM_INVALID) shmem_team_sync(team);
    if (me == 2) shmem_int_g(&data, 1); // <-
}
