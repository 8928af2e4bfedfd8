// One PE adds with a get and a put, and the other does not wait for the result.
// cure: it also needs a barrier before it reads
// flags: --check
#include "corpus.h"

static int total;

static void run(void) {
    if (me == 1 && !fixed) shmem_int_p(&total, shmem_int_g(&total, 0) + 2, 0); // <-
    if (me == 1 && fixed) shmem_int_atomic_add(&total, 2, 0);
    if (fixed) shmem_barrier_all();
    if (me == 0) EXPECT(total == 2 || !fixed); // <-
}
