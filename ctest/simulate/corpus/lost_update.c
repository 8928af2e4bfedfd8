/* The balance is read under the lock and written under the lock, but not in one go. */
// says: expected
#include "../../check/corpus/corpus.h"

static long lock, balance;

static void run(void) {
    shmem_set_lock(&lock);
    long seen = shmem_long_g(&balance, 0);
    if (!fixed) {
        shmem_clear_lock(&lock);
        shmem_set_lock(&lock);
    }
    shmem_long_p(&balance, seen + 10, 0);
    shmem_clear_lock(&lock);
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(balance, 20);
}
