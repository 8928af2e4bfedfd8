// A PE initializes a lock that the other may already use.
// cure: Put a barrier between its initialization and its first use
// flags: --check
#include "corpus.h"

static long lock, count;

static void run(void) {
    if (me == 1) lock = 0; // <-
    if (fixed) shmem_barrier_all();
    if (me == 0 || fixed) {
        shmem_set_lock(&lock);
        shmem_long_p(&count, shmem_long_g(&count, 0) + 1, 0);
        shmem_clear_lock(&lock);
    }
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(count, 2);
}
