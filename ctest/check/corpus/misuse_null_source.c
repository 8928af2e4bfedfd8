// A put has a NULL source and a length.
// says: NULL
#include "corpus.h"

static long data[4], source[4];

static void run(void) {
    shmem_long_put(data, fixed ? source : NULL, 4, 1 - me); // <-
}
