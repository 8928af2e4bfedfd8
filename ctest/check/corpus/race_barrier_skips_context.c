// A barrier completes only the default context.
// says: need not be complete
// chaos
// says: act only on the default context
#include "corpus.h"

static int data;

static void run(void) {
    shmem_ctx_t context = new_context(0);
    shmem_ctx_int_p(context, &data, 7, 1 - me); // <-
    if (fixed) shmem_ctx_quiet(context);
    shmem_barrier_all();
    EXPECT_EQ(shmem_int_g(&data, me), 7); // <-
}
