// One PE updates a counter without its lock.
// says: copy of `counter`
// says: PE 0 holds the lock `lock`, but PE 1 does not
#include "corpus.h"

static long lock, counter;

static void run(void) {
    if (me == 0) {
        shmem_set_lock(&lock);
        shmem_long_p(&counter, shmem_long_g(&counter, 0) + 1, 0); // <-
        shmem_clear_lock(&lock);
    } else {
        if (fixed) shmem_set_lock(&lock);
        shmem_long_p(&counter, 0, 0); // <-
        if (fixed) shmem_clear_lock(&lock);
    }
}
