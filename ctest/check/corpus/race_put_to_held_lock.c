// A put resets a lock that another PE holds.
// says: Only the lock routines
#include "corpus.h"

static long lock;

static void run(void) {
    if (me == 0) shmem_set_lock(&lock); // <-
    if (me == 0 && fixed) shmem_clear_lock(&lock);
    shmem_barrier_all();
    if (me == 1) shmem_long_p(&lock, 0, 0); // <-
}
