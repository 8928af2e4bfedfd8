// The size of the buffer counts elements, not bytes.
// says: dest overruns a block from malloc
#include "corpus.h"

static long table[8];

static void run(void) {
    long *copy = malloc(fixed ? 8 * sizeof *copy : 8); // <-
    shmem_long_get(copy, table, 8, 0);                 // <-
    free(copy);
}
