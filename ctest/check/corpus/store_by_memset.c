// memset clears the symmetric source of a non-blocking put.
// says: in memset
// flags: --check
#include "corpus.h"

static int source[32], dest[32];

static void run(void) {
    shmem_int_put_nbi(dest, source, 32, 1 - me); // <-
    if (fixed) shmem_quiet();
    memset(source, 0, sizeof source); // <-
}
