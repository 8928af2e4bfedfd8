// A loop puts changing values to one word.
// says: Put a fence between them
#include "corpus.h"

static long progress;

static void run(void) {
    for (long i = 1; i <= 4; i++) {
        shmem_long_p(&progress, i, 1 - me); // <-
        if (fixed) shmem_fence();
    }
}
