// Both PEs wait before they send.
// says: for `flag` to be == 1, but it is 0
// says: No other PE has written PE 0's copy of `flag`
// never: does have such a value
#include "corpus.h"

static int flag;

static void run(void) {
    if (fixed) shmem_int_atomic_set(&flag, 1, 1 - me);
    shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); // <-
    if (!fixed) shmem_int_atomic_set(&flag, 1, 1 - me);
}
