// One PE writes a word through two contexts, with a fence on each.
// cure: Quiet the first one's context
#include "corpus.h"

static int state;

static void run(void) {
    shmem_ctx_t context = new_context(0);
    shmem_ctx_int_p(context, &state, 1, 1 - me); // <-
    if (fixed) shmem_ctx_quiet(context);
    shmem_ctx_fence(context);
    shmem_fence();
    shmem_int_p(&state, 2, 1 - me); // <-
    shmem_barrier_all();
    EXPECT_EQ(state, 2);
}
