// Two PEs put to one word.
// says: race on PE 0's copy of `slots[0]`
// says: either value may be lost
// never: barrier
// pes: 3
#include "corpus.h"

static int slots[3];

static void run(void) {
    if (me == 1) shmem_int_p(&slots[0], 1, 0);             // <-
    if (me == 2) shmem_int_p(&slots[fixed ? 1 : 0], 2, 0); // <-
}
