// A call follows the last finalize.
// says: shmem_finalize
#include "corpus.h"

static void run(void) {
    shmem_finalize();
    if (fixed) shmem_init();
    shmem_barrier_all(); // <-
}
