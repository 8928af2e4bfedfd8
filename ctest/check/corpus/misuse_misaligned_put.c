// A typed put goes to an odd address.
// says: aligned
#include "corpus.h"

static void run(void) {
    char *bytes = shmem_malloc(64);
    double value = 1;
    shmem_double_put((double *)(bytes + (fixed ? 8 : 3)), &value, 1, 1 - me); // <-
}
