// One PE syncs where the other has a barrier.
// says: different routines
#include "corpus.h"

static void run(void) {
    if (fixed || me == 0)
        shmem_barrier_all(); // <-
    else
        shmem_sync_all(); // <-
}
