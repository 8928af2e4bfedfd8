// A block is freed twice.
// says: already freed
#include "corpus.h"

static void run(void) {
    void *block = shmem_malloc(64); // <-
    shmem_free(block);              // <-
    if (fixed) block = NULL;
    shmem_free(block); // <-
}
