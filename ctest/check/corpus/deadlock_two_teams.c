// The PEs sync on two teams in opposite orders.
// says: on the team of PEs 0, 1, for PE
#include "corpus.h"

static void run(void) {
    shmem_team_t teams[] = {new_team(0, 1, pes), new_team(0, 1, pes)};
    int first = fixed ? 0 : me;
    shmem_team_sync(teams[first]); // <-
    shmem_team_sync(teams[1 - first]);
}
