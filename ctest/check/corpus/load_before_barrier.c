// A PE reads data before it is known to have arrived.
// says: with a load
// flags: --check
#include "corpus.h"

static int data;

static void run(void) {
    shmem_int_p(&data, 7, 1 - me); // <-
    if (fixed) shmem_barrier_all();
    EXPECT(data >= 0); // <-
}
