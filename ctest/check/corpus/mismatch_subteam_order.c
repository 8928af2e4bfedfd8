// Two members of a team swap their collectives.
// says: the team of PEs 0, 2
// pes: 3
#include "corpus.h"

static long dest[2], source[2];

static void run(void) {
    shmem_team_t team = new_team(0, 2, 2);
    if (me == 1) return;
    if (me == 0 || fixed) shmem_team_sync(team); // <-
    shmem_long_alltoall(team, dest, source, 1);  // <-
    if (me == 2 && !fixed) shmem_team_sync(team);
}
