// A PE enters a barrier with a lock that the other needs.
// says: for the lock `lock`
// says: still holds its lock in shmem_barrier_all
// cure: Clear the lock before that
#include "corpus.h"

static long lock;

static void run(void) {
    shmem_set_lock(&lock); // <-
    if (fixed) shmem_clear_lock(&lock);
    shmem_barrier_all(); // <-
}
