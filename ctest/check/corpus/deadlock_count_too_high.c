// A PE waits for one signal more than is sent.
// says: to be >= 3, but it is 2
// says: as last written by PE
// never: SHMEM_CMP_GE
// pes: 3
#include "corpus.h"

static uint64_t arrived;

static void run(void) {
    if (me)
        shmem_signal_add(&arrived, 1, 0);
    else
        shmem_signal_wait_until(&arrived, SHMEM_CMP_GE, fixed ? pes - 1 : pes); // <-
    shmem_barrier_all();                                                        // <-
}
