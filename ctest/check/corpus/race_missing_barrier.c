// A PE gets what its neighbour puts, with no barrier.
// says: Nothing orders them
// cure: Put a barrier after the one that must come first
// pes: 3
#include "corpus.h"

static int value;

static void run(void) {
    if (me == 0) shmem_int_p(&value, 7, 2); // <-
    if (fixed) shmem_barrier_all();
    if (me == 1) EXPECT(shmem_int_g(&value, 2) == 7 || !fixed); // <-
}
