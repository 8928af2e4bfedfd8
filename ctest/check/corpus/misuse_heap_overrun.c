// A put is longer than its heap block.
// says: overruns
#include "corpus.h"

static long source[16];

static void run(void) {
    long *block = shmem_malloc(8 * sizeof *block);        // <-
    shmem_long_put(block, source, fixed ? 8 : 9, 1 - me); // <-
}
