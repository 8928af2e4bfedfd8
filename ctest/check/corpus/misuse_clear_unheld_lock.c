// A PE clears a lock that it does not hold.
// says: does not hold the lock `lock`
#include "corpus.h"

static long lock;

static void run(void) {
    if (fixed || me == 0) shmem_set_lock(&lock);
    shmem_clear_lock(&lock); // <-
}
