// The flag is set before the data is put.
// says: after its 1st shmem_int_wait_until
// cure: Write the data first, then call shmem_fence, and then set the flag
// never: need not be complete
#include "corpus.h"

static int data, flag;

static void run(void) {
    if (me == 0) {
        if (!fixed) shmem_int_atomic_set(&flag, 1, 1); // <-
        shmem_int_p(&data, 7, 1);                      // <-
        shmem_fence();
        if (fixed) shmem_int_atomic_set(&flag, 1, 1);
    } else {
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1);
        EXPECT(shmem_int_g(&data, 1) == 7 || !fixed); // <-
    }
}
