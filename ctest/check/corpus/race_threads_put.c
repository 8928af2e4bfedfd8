// Two threads of a PE put to one word.
// cure: Give each value its own element
// flags: -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

static int slots[2];

static void run(void) {
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++) shmem_int_p(&slots[fixed ? i : 0], i + 1, 1 - me); // <-
    shmem_barrier_all();
    EXPECT(slots[0] == 1 && slots[1] == 2);
}
