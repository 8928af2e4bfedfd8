// Each PE allocates its own size.
// says: size = 16
// says: size = 8
// says: the largest size
#include "corpus.h"

static void run(void) {
    shmem_free(shmem_malloc(sizeof(long) * (fixed ? pes : me + 1))); // <-
}
