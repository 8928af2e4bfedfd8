// The result of shmem_ptr is passed as a symmetric address.
// says: not symmetric
#include "corpus.h"

static void run(void) {
    long *block = shmem_calloc(1, sizeof *block), *there = shmem_ptr(block, 1 - me);
    shmem_long_p(fixed ? block : there, 1, 1 - me); // <-
}
