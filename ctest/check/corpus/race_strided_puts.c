// Two strided puts meet in one element.
// says: race
#include "corpus.h"

static long grid[16];

static void run(void) {
    long values[4] = {me, me, me, me};
    if (me == 0)
        shmem_long_iput(grid, values, 4, 1, 4, 1); // <-
    else
        shmem_long_iput(grid + 2, values, fixed ? 4 : 3, 1, 4, 1); // <-
}
