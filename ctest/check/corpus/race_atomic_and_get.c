// A plain get reads a counter that another PE updates atomically.
// says: An atomic excludes only other atomics
// cure: put a barrier between the updates and the read
// never: Make both atomic
#include "corpus.h"

static long counter;

static void run(void) {
    if (me == 0) shmem_long_atomic_add(&counter, 5, 0); // <-
    if (fixed) shmem_barrier_all();
    if (me == 1) EXPECT(shmem_long_g(&counter, 0) == 5 || !fixed); // <-
}
