// The quiet names another PE than the put's.
// says: race
// chaos
#include "corpus.h"

static int data;

static void run(void) {
    int listed = fixed ? 1 - me : me;
    shmem_int_p(&data, 7, 1 - me); // <-
    shmem_pe_quiet(&listed, 1);
    EXPECT_EQ(shmem_int_g(&data, 1 - me), 7); // <-
}
