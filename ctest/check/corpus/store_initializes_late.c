// A PE sets a counter that others may already be updating.
// says: with a store
// cure: put a barrier between it and the other PEs' writes
// never: Make both atomic
// flags: --check
#include "corpus.h"

static void run(void) {
    long *counter = shmem_calloc(1, sizeof *counter);
    *counter = 10; // <-
    if (fixed) shmem_barrier_all();
    shmem_long_atomic_inc(counter, 1 - me); // <-
    shmem_barrier_all();
    EXPECT_EQ(*counter, 11);
}
