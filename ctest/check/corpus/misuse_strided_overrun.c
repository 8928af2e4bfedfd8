// The stride of a get takes it past its block.
// says: overruns
#include "corpus.h"

static void run(void) {
    int *matrix = shmem_calloc(16, sizeof *matrix), column[4];   // <-
    shmem_int_iget(column, matrix, 1, fixed ? 4 : 6, 4, 1 - me); // <-
}
