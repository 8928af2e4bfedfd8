// A PE clears its flag with an atomic, after the sender has gone on and set it.
// says: PE 1 has cleared `flag` after the signal from PE 0
// cure: Clear a flag before the acknowledgement
#include "corpus.h"

static int flag, ready;

static void run(void) {
    if (me == 0) {
        shmem_int_wait_until(&ready, SHMEM_CMP_EQ, 1);
        shmem_int_atomic_set(&flag, 1, 1); // <-
        return;
    }
    if (fixed) shmem_int_atomic_set(&flag, 0, 1);
    shmem_quiet();
    shmem_int_atomic_set(&ready, 1, 0);
    while (!fixed && !shmem_int_atomic_fetch(&flag, 1)) continue; /* the unlucky order */
    if (!fixed) shmem_int_atomic_set(&flag, 0, 1);                // <-
    shmem_quiet();
    shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); // <-
}
