// Threads read a halo that is still on its way.
// says: with a load
// flags: --check -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_FUNNELED
#include "corpus.h"

static double halo[64], edge[64];

static void run(void) {
    double sum = 0;
    shmem_double_put(halo, edge, 64, 1 - me); // <-
    if (fixed) shmem_barrier_all();
#pragma omp parallel for reduction(+ : sum) num_threads(2)
    for (int i = 0; i < 64; i++) sum += halo[i]; // <-
    EXPECT(sum == 0);
}
