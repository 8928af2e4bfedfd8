// A get uses the pointer from before a realloc.
// says: use after free
#include "corpus.h"

static void run(void) {
    long *block = shmem_calloc(8, sizeof *block), *next = shmem_malloc(4096);
    long *grown = shmem_realloc(block, 65536);                 // <-
    EXPECT_EQ(shmem_long_g(fixed ? grown : block, 1 - me), 0); // <-
    shmem_free(next);
}
