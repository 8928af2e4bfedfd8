/* Each PE locks its own account first, and then the other one. */
// says: deadlock
#include "../../check/corpus/corpus.h"

static long locks[2];

static void run(void) {
    int first = fixed ? 0 : me;
    shmem_set_lock(&locks[first]);
    shmem_set_lock(&locks[1 - first]);
    shmem_clear_lock(&locks[1 - first]);
    shmem_clear_lock(&locks[first]);
}
