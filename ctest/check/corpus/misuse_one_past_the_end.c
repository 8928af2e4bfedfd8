// An index is one too high, where the next block would start.
// says: overruns
#include "corpus.h"

static void run(void) {
    long *first = shmem_calloc(8, sizeof *first); // <-
    long *second = shmem_malloc(8 * sizeof *second);
    shmem_long_atomic_inc(&first[fixed ? 7 : 8], 1 - me); // <-
    shmem_free(second);
}
