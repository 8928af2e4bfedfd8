// Threads get into one buffer from malloc.
// says: the private buffer that was allocated at
// cure: give each its own copy
// flags: --check -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

static int rows[2][4] = {{1, 1, 1, 1}, {2, 2, 2, 2}}, firsts[2];

static void run(void) {
    int(*copies)[4] = malloc(2 * sizeof *copies);
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++) {
        int *copy = copies[fixed ? i : 0];
        shmem_int_get(copy, rows[i], 4, 1 - me); // <-
        if (fixed) firsts[i] = copy[0];
    }
    free(copies);
    EXPECT(firsts[0] == 1 && firsts[1] == 2);
}
