// A thread waits for the wrong element while its siblings idle.
// says: `flags[1]`
// flags: -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

static int flags[2];

static void run(void) {
    shmem_int_atomic_set(&flags[0], 1, 1 - me);
#pragma omp parallel for num_threads(3)
    for (int i = 0; i < 3; i++)
        if (i == 2) shmem_int_wait_until(&flags[fixed ? 0 : 1], SHMEM_CMP_EQ, 1); // <-
}
