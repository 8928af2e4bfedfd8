// A context is used after it is destroyed.
// says: ctx
#include "corpus.h"

static int value;

static void run(void) {
    shmem_ctx_t context = new_context(0);
    if (!fixed) shmem_ctx_destroy(context);
    shmem_ctx_int_p(context, &value, 1, 1 - me); // <-
}
