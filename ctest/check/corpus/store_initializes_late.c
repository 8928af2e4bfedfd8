// A PE clears a counter that others may already be updating.
// says: with a store
// flags: --check
#include "corpus.h"

static void run(void) {
    long *counter = shmem_calloc(1, sizeof *counter);
    *counter = 0; // <-
    if (fixed) shmem_barrier_all();
    shmem_long_atomic_inc(counter, 1 - me); // <-
}
