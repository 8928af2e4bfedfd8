// A PE gets data that its owner is still writing.
// says: with a store
// flags: --check
#include "corpus.h"

static short data[5];

static void run(void) {
    data[3] = (short)me; // <-
    if (fixed) shmem_sync_all();
    shmem_short_g(&data[3], 1 - me); // <-
}
