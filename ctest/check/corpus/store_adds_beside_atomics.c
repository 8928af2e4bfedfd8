// The owner of a counter adds with +=, and the other PE with an atomic.
// cure: also on the PE that owns the memory
// flags: --check
#include "corpus.h"

static int count;

static void run(void) {
    if (me == 0 && !fixed)
        count += 3; // <-
    else
        shmem_int_atomic_add(&count, 3, 0); // <-
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(count, 6);
}
