// A PE sets a lock that it holds.
// says: already holds the lock `lock`
#include "corpus.h"

static long lock;

static void run(void) {
    shmem_set_lock(&lock); // <-
    if (fixed) shmem_clear_lock(&lock);
    shmem_set_lock(&lock); // <-
    shmem_clear_lock(&lock);
}
