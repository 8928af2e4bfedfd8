// One PE leaves while the other waits in a barrier.
// says: PE 1 waits in exit
#include "corpus.h"

static void run(void) {
    if (me == 1 && !fixed) exit(0);
    shmem_barrier_all(); // <-
}
