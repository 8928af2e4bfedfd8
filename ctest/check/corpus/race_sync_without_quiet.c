// A sync stands where a barrier is needed.
// says: need not be complete
// cure: Quiet its context before that
// chaos
// says: completes no put
#include "corpus.h"

static int value;

static void run(void) {
    if (me == 0) shmem_int_p(&value, 7, 1); // <-
    if (fixed) shmem_quiet();
    shmem_sync_all();
    if (me == 1) EXPECT_EQ(shmem_int_g(&value, 1), 7); // <-
    shmem_sync_all();
}
