// shmem_malloc does not clear the counter. In the twin, the write is still on its way.
// says: which was never written
#include "corpus.h"

static void run(void) {
    int *counter = shmem_malloc(sizeof *counter); // <-
    if (me == 1) return;
    if (fixed) shmem_int_atomic_set(counter, 0, 1);
    shmem_fence();
    shmem_int_atomic_inc(counter, 1); // <-
}
