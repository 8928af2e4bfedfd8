// PEs take a lock by testing it with a get, and then setting it with a put.
// cure: shmem_atomic_compare_swap
// never: Put a fence
#include "corpus.h"

static int lock, count;

static void run(void) {
    if (fixed) {
        while (shmem_int_atomic_compare_swap(&lock, 0, 1, 0)) continue;
        shmem_int_p(&count, shmem_int_g(&count, 0) + 1, 0);
        shmem_quiet();
        shmem_int_atomic_set(&lock, 0, 0);
    } else {
        while (shmem_int_g(&lock, 0)) continue; // <-
        shmem_int_p(&lock, 1, 0);               // <-
        shmem_int_p(&lock, 0, 0);
    }
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(count, 2);
}
