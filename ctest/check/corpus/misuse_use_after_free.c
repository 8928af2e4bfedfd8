// A put goes to a freed block, whose place a new block could take.
// says: use after free
#include "corpus.h"

static void run(void) {
    long *old = shmem_malloc(64); // <-
    shmem_free(old);              // <-
    long *fresh = shmem_malloc(64);
    shmem_long_p(fixed ? fresh : old, 1, 1 - me); // <-
}
