// The PEs free two blocks in different orders.
// says: ptr = the block from
#include "corpus.h"

static void run(void) {
    void *blocks[2];
    blocks[0] = shmem_malloc(8); // <-
    blocks[1] = shmem_malloc(8); // <-
    int first = fixed ? 0 : me;
    shmem_free(blocks[first]); // <-
    shmem_free(blocks[1 - first]);
}
