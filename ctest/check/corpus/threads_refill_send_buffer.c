// One thread fills a buffer from malloc while the other may still be sending it.
// cure: make the other wait for that at a barrier of the threads
// flags: --check -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

#include <omp.h>

static int received[4];

static void run(void) {
    int *buffer = calloc(4, sizeof *buffer), sent[2];
    EXPECT_EQ(pipe(sent),
              0); /* fixes the order in a way that is no synchronization to the checker */
#pragma omp parallel num_threads(2)
    {
        char byte = 0;
        if (omp_get_thread_num() == 0) {
            shmem_int_put(received, buffer, 4, 1 - me); // <-
            EXPECT_EQ(write(sent[1], &byte, 1), 1);
        }
        if (fixed) {
#pragma omp barrier
        }
        if (omp_get_thread_num() == 1) {
            EXPECT_EQ(read(sent[0], &byte, 1), 1);
            buffer[2] = 7; // <-
        }
    }
    free(buffer);
    shmem_barrier_all();
    EXPECT_EQ(received[2], 0);
}
