// Both PEs wait before they send.
// says: for `flag` to be == 1, but it is 0
#include "corpus.h"

static int flag;

static void run(void) {
    if (fixed) shmem_int_atomic_set(&flag, 1, 1 - me);
    shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); // <-
    if (!fixed) shmem_int_atomic_set(&flag, 1, 1 - me);
}
