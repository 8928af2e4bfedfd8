// A store through shmem_ptr meets its owner's load.
// says: with a store
// says: with a load
// flags: --check
#include "corpus.h"

static void run(void) {
    int *word = shmem_calloc(1, sizeof *word), *there = shmem_ptr(word, 1 - me);
    *there = 7; // <-
    if (fixed) shmem_sync_all();
    EXPECT(*word >= 0); // <-
}
