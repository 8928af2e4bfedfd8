// The root of a broadcast does not wait for the others.
// says: copy of `data`
#include "corpus.h"

static int data, dest, source;

static void run(void) {
    if (me == 1) shmem_int_p(&data, 7, 0); // <-
    shmem_quiet();
    shmem_int_broadcast(SHMEM_TEAM_WORLD, &dest, &source, 1, fixed ? 1 : 0);
    if (me == 0) shmem_int_g(&data, 0); // <-
}
