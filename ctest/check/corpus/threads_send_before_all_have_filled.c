// One thread sends an array that the other may still be filling.
// cure: make the other wait for that at a barrier of the threads
// flags: --check -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

static int row[8], received[8];

static void run(void) {
#pragma omp parallel num_threads(2)
    {
#pragma omp for nowait schedule(static)
        for (int i = 0; i < 8; i++) row[i] = i + 1; // <-
        if (fixed) {
#pragma omp barrier
        }
#pragma omp master
        shmem_int_put(received, row, 8, 1 - me); // <-
    }
    shmem_barrier_all();
    EXPECT_EQ(received[7], 8);
}
