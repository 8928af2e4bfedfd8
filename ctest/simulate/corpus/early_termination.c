/* A job is counted off before its child is counted, so for a moment no work seems to be left. */
// says: expected
#include "../../check/corpus/corpus.h"

static long open_jobs = 1, done_jobs;

static void run(void) {
    enum { JOBS = 3 };
    if (me == 0) {
        while (shmem_long_atomic_fetch(&open_jobs, 1) > 0) continue;
        EXPECT_EQ(shmem_long_atomic_fetch(&done_jobs, 1), JOBS);
        return;
    }
    for (int job = 1; job <= JOBS; job++) {
        shmem_long_atomic_fetch_inc(&done_jobs, 1);
        if (fixed && job < JOBS) shmem_long_atomic_fetch_inc(&open_jobs, 1);
        shmem_long_atomic_fetch_add(&open_jobs, -1, 1);
        if (!fixed && job < JOBS) shmem_long_atomic_fetch_inc(&open_jobs, 1);
    }
}
