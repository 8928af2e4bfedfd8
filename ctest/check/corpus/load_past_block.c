// A loop reads one element past its block.
// says: overruns
// flags: --check
#include "corpus.h"

static void run(void) {
    long *block = shmem_calloc(8, sizeof *block), sum = 0;     // <-
    for (int i = 0; i < (fixed ? 8 : 9); i++) sum += block[i]; // <-
    EXPECT_EQ(sum, 0);
}
