// A put to this PE shifts an array onto itself.
// says: overlap in `data[1]`
#include "corpus.h"

static long data[8];

static void run(void) {
    shmem_long_put(data + (fixed ? 4 : 1), data, 4, me); // <-
}
