/* PE 0 finds no work and then says that it sleeps. PE 1 adds work in between, and wakes nobody. */
// says: deadlock
#include "../../check/corpus/corpus.h"

static long work, sleeps, bell;

static void run(void) {
    if (me == 1) {
        shmem_long_atomic_fetch_inc(&work, 0);
        if (shmem_long_atomic_fetch(&sleeps, 0)) shmem_long_atomic_set(&bell, 1, 0);
    } else if (!shmem_long_atomic_fetch(&work, 0)) {
        shmem_long_atomic_swap(&sleeps, 1, 0);
        if (fixed && shmem_long_atomic_fetch(&work, 0)) return;
        shmem_long_wait_until(&bell, SHMEM_CMP_EQ, 1);
    }
}
