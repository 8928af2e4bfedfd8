// A private context outlives the last finalize.
// says: PRIVATE
#include "corpus.h"

static void run(void) {
    shmem_ctx_t context = new_context(SHMEM_CTX_PRIVATE);
    if (fixed) shmem_ctx_destroy(context);
    shmem_finalize(); // <-
    shmem_init();
}
