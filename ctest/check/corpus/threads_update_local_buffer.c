// Threads count in a local array, which a put then sends.
// cure: make the whole update atomic or critical
// flags: --check -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

static int received[2];

static void run(void) {
    int counts[2] = {0, 0};
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 100; i++) {
        if (fixed) {
#pragma omp atomic
            counts[i % 2]++;
        } else {
            counts[i % 2]++; // <-
        }
    }
    shmem_int_put(received, counts, 2, 1 - me);
    shmem_barrier_all();
    EXPECT_EQ(received[1], 50);
}
