// The neighbour's number does not wrap around.
// says: pe is 2
#include "corpus.h"

static long value;

static void run(void) {
    shmem_long_p(&value, 1, fixed ? (me + 1) % pes : me + 1); // <-
}
