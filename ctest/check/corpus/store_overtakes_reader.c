// A stencil has one barrier a step, so the next halo may arrive while this one is read.
// says: race
// flags: --check
#include "corpus.h"

static double halo, sum;

static void run(void) {
    for (int step = 0; step < 3; step++) {
        shmem_double_p(&halo, step, 1 - me); // <-
        shmem_barrier_all();
        sum += halo; // <-
        if (fixed) shmem_barrier_all();
    }
    EXPECT(sum >= 3);
}
