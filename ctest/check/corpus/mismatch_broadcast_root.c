// Each PE names itself as the root.
// says: PE_root = 1
#include "corpus.h"

static long dest, source;

static void run(void) {
    shmem_long_broadcast(SHMEM_TEAM_WORLD, &dest, &source, 1, fixed ? 0 : me); // <-
}
