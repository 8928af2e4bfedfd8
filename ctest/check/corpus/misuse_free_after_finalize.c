/* A block is freed after the library has ended, as by a destructor in main. */
// says: destructor
// never: shmem_init again
#include "corpus.h"

static void run(void) {
    void *block = shmem_malloc(8);
    if (!fixed) shmem_finalize();
    shmem_free(block); // <-
}
