/* A PE whose compare-and-swap fails takes it that a larger value has won. */
// says: expected
// pes: 3
#include "../../check/corpus/corpus.h"

static long best;

static void run(void) {
    long mine = me + 1, seen = shmem_long_atomic_fetch(&best, 0);
    while (seen < mine) {
        long found = shmem_long_atomic_compare_swap(&best, seen, mine, 0);
        if (found == seen || !fixed) break;
        seen = found;
    }
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(best, pes);
}
