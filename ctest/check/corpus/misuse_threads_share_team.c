// Two threads run collectives on one team at once.
// says: another thread
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
// says: from one thread only
#include "corpus.h"

static void *meet(void *team) {
    shmem_team_sync(team); // <-
    return NULL;
}

static void run(void) {
    shmem_team_t team = fixed ? new_team(0, 1, pes) : SHMEM_TEAM_WORLD;
    if (me == 1 && !fixed) sleep(30);
    pthread_t thread = start_thread(meet, team);
    shmem_sync_all(); // <-
    pthread_join(thread, NULL);
}
