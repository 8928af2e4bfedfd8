// A symmetric block goes to the C library's free.
// says: is symmetric memory: use shmem_free
#include "corpus.h"

static void run(void) {
    long *block = shmem_malloc(64); // <-
    if (!fixed) free(block);        // <-
    if (fixed) shmem_free(block);
}
