// One PE allocates nothing, and so skips the allocation's barrier.
// says: size of 0
#include "corpus.h"

static void run(void) {
    void *block = shmem_malloc(fixed ? 8 : 8 * me); // <-
    shmem_barrier_all();                            // <-
    shmem_free(block);
}
