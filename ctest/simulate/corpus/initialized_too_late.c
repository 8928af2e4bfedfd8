/* A PE sets its new counter to zero, which another may have raised already. */
// says: expected
#include "../../check/corpus/corpus.h"

static long scratch;

static void run(void) {
    long *visits = shmem_malloc(sizeof *visits);
    *visits = 0;
    if (fixed) shmem_barrier_all();
    for (int i = 0; i < 4; i++) shmem_long_atomic_fetch_inc(&scratch, me);
    shmem_long_atomic_inc(visits, 1 - me);
    shmem_barrier_all();
    EXPECT_EQ(*visits, 1);
}
