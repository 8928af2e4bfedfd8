// One PE skips a barrier and finalizes.
// says: different routines
// pes: 3
#include "corpus.h"

static void run(void) {
    if (fixed || me != 1) shmem_barrier_all(); // <-
    shmem_finalize();                          // <-
    shmem_init();
}
