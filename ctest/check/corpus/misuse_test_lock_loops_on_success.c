/* A loop goes on testing a lock because it has got it. */
// says: already holds the lock
// cure: returns 0 when it has taken the lock
#include "corpus.h"

static long lock;

static void run(void) {
    if (me) return;
    while (shmem_test_lock(&lock) == fixed) continue; // <-
    shmem_clear_lock(&lock);
}
