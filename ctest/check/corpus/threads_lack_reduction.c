// Threads add to a symmetric sum without a reduction clause.
// says: copy of `sum`
// cure: Give the loop a reduction clause
// flags: --check -fopenmp
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

static double sum, total;

static void run(void) {
    if (fixed) {
#pragma omp parallel for num_threads(2) reduction(+ : sum)
        for (int i = 0; i < 100; i++) sum += i;
    } else {
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < 100; i++) sum += i; // <-
    }
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, &total, &sum, 1);
    EXPECT_EQ(total, 4950 * pes);
}
