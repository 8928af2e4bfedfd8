// Each PE guards a counter with its own lock.
// says: copy of `counter`
// says: holds another
// cure: hold that one lock from before the read until after the write
#include "corpus.h"

static long locks[2], counter;

static void run(void) {
    long *lock = &locks[fixed ? 0 : me];
    shmem_set_lock(lock);
    shmem_long_p(&counter, shmem_long_g(&counter, 0) + 1, 0); // <-
    shmem_clear_lock(lock);
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(counter, 2);
}
