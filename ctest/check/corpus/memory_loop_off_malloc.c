// The loop takes one step too many, so the last get starts just past the block.
// says: dest overruns a block from malloc
#include "corpus.h"

static long table[8];

static void run(void) {
    long *copy = malloc(4 * sizeof *copy);                                                // <-
    for (int i = 0; i <= (fixed ? 3 : 4); i++) shmem_long_get(&copy[i], &table[i], 1, 0); // <-
    free(copy);
}
