// A lock that is made of atomics is released before the put is complete.
// cure: its context
// never: Make each update one atomic
#include "corpus.h"

static int lock, count;

static void run(void) {
    for (int i = 0; i < 3; i++) {
        while (shmem_int_atomic_compare_swap(&lock, 0, 1, 0)) continue;
        shmem_int_p(&count, shmem_int_g(&count, 0) + 1, 0); // <-
        if (fixed) shmem_quiet();
        shmem_int_atomic_set(&lock, 0, 0);
    }
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(count, 6);
}
