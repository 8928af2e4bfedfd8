// The fence is on another context than the data.
// says: race
// chaos
#include "corpus.h"

static int data, flag;

static void run(void) {
    shmem_ctx_t context = new_context(0);
    if (me == 0) {
        shmem_ctx_int_p(context, &data, 7, 1); // <-
        if (fixed) shmem_ctx_quiet(context);
        shmem_fence();
        shmem_int_atomic_set(&flag, 1, 1);
    } else {
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1);
        EXPECT_EQ(shmem_int_g(&data, 1), 7); // <-
    }
}
