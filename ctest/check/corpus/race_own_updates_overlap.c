/* One PE's get and put of a counter overlap with its own next ones. */
// says: Both accesses are PE 0's
// cure: Make each update one atomic
#include "corpus.h"

static int count;

static void run(void) {
    for (int i = 0; me == 0 && i < 3; i++) {
        if (fixed)
            shmem_int_atomic_add(&count, 1, 1);
        else
            shmem_int_p(&count, shmem_int_g(&count, 1) + 1, 1); // <-
    }
    shmem_barrier_all();
    EXPECT(me == 0 || count == 3);
}
