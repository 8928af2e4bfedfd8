// A PE stores to a block that it has freed.
// says: use after free
// flags: --check
#include "corpus.h"

static void run(void) {
    int *block = shmem_malloc(sizeof *block); // <-
    if (!fixed) shmem_free(block);            // <-
    *block = 1;                               // <-
}
