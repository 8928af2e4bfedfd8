// All PEs put their results to the same element.
// cure: Give each PE its own element
// never: lock
// pes: 3
#include "corpus.h"

static int results[3];

static void run(void) {
    shmem_int_p(&results[fixed ? me : 0], me + 1, 0); // <-
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(results[0] + results[1] + results[2], 6);
}
