// Two PEs take two locks in opposite orders while a third computes.
// says: 2 PEs wait for each other
// says: which PE 1 holds
// cure: Take the locks in the same order
// pes: 3
#include "corpus.h"

static long locks[2];

static void run(void) {
    shmem_team_t pair = new_team(0, 1, 2);
    if (me == 2) {
        if (!fixed) sleep(30);
        return;
    }
    int first = fixed ? 0 : me;
    shmem_set_lock(&locks[first]); // <-
    if (!fixed) shmem_team_sync(pair);
    shmem_set_lock(&locks[1 - first]); // <-
    shmem_clear_lock(&locks[1 - first]);
    shmem_clear_lock(&locks[first]);
}
