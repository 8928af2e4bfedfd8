// Threads share a variable that each needs for itself.
// cure: give each its own copy
// never: reduction
// flags: --check -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

static int squares[8];

static __attribute__((noinline)) void fill(int i, volatile int *scratch) {
    *scratch = i * i;
    squares[i] = *scratch;
}

static void run(void) {
    static int shared;
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 8; i++) fill(i, fixed ? &(int){0} : &shared); // <-
    for (int i = 0; i < 8; i++) EXPECT_EQ(squares[i], i * i);
}
