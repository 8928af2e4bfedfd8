// A length in bytes is passed as a count of elements.
// says: overruns `table`
#include "corpus.h"

static int table[4];

static void run(void) {
    int values[16] = {0};
    shmem_int_put(table, values, fixed ? 4 : sizeof table, 1 - me); // <-
}
