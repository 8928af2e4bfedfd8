// The owner adds with an atomic of C's, and the other PE with OpenSHMEM's.
// cure: Use OpenSHMEM's on both sides
// flags: --check
#include "corpus.h"

static int count;

static void run(void) {
    if (me == 0 && !fixed)
        __atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST); // <-
    else
        shmem_int_atomic_inc(&count, 0); // <-
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(count, 2);
}
