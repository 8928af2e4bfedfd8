// A plain get reads a counter that another PE updates atomically.
// says: An atomic excludes only other atomics
#include "corpus.h"

static long counter;

static void run(void) {
    if (me == 0)
        shmem_long_atomic_add(&counter, 5, 0); // <-
    else if (fixed)
        shmem_long_atomic_fetch(&counter, 0);
    else
        shmem_long_g(&counter, 0); // <-
}
