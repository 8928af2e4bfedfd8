// A block is freed while a context's put to it is under way.
// says: shmem_free
#include "corpus.h"

static void run(void) {
    shmem_ctx_t context = new_context(0);
    int *block = shmem_malloc(sizeof *block);
    shmem_ctx_int_p(context, block, 7, 1 - me); // <-
    if (fixed) shmem_ctx_quiet(context);
    shmem_free(block); // <-
}
