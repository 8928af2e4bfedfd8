// A whole table is sent from a local array that holds one row.
// says: source overruns a local variable
#include "corpus.h"

static long table[4 * 64];

static void run(void) {
    long row[4] = {1, 2, 3, 4};
    if (me == 0) shmem_long_put(table, row, fixed ? 4 : 4 * 64, 1); // <-
}
