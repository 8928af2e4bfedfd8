// A fence does not complete the put, so its source is still in use. An answer shows that it is not.
// says: the buffer is freed before the quiet
#include "corpus.h"

static long data[4];
static int sent, received;

static void run(void) {
    if (me == 1) {
        shmem_int_wait_until(&sent, SHMEM_CMP_EQ, 1);
        shmem_int_atomic_set(&received, 1, 0);
        return;
    }
    long *source = calloc(4, sizeof *source);
    shmem_long_put_nbi(data, source, 4, 1); // <-
    shmem_fence();
    shmem_int_atomic_set(&sent, 1, 1);
    if (fixed) shmem_int_wait_until(&received, SHMEM_CMP_EQ, 1);
    free(source); // <-
}
