// Atomics of two atomicity domains meet on one word.
// says: atomicity domains
// cure: Use contexts of one
#include "corpus.h"

static int counter;

static void run(void) {
    shmem_ctx_t context;
    EXPECT_EQ(shmem_team_create_ctx(fixed ? SHMEM_TEAM_WORLD : SHMEM_TEAM_SHARED, 0, &context), 0);
    if (me == 0)
        shmem_ctx_int_atomic_inc(context, &counter, 0); // <-
    else
        shmem_int_atomic_inc(&counter, 0); // <-
    shmem_ctx_quiet(context);
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(counter, 2);
}
