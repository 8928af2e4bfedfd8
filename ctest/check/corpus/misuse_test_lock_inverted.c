/* The result of shmem_test_lock is taken for true on success. */
// says: does not hold the lock
// cure: returns 0 when it has taken the lock
// never: set it first
#include "corpus.h"

static long lock;

static void run(void) {
    if (me == 0) shmem_set_lock(&lock);
    shmem_barrier_all();
    if (me == 1) {
        int result = shmem_test_lock(&lock); // <-
        EXPECT_EQ(result, 1);
        if (fixed ? result == 0 : result) shmem_clear_lock(&lock); // <-
    }
    shmem_barrier_all();
    if (me == 0) shmem_clear_lock(&lock);
}
