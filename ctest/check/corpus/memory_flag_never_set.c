// A flag is tested that nobody has cleared.
// says: ivar uses
#include "corpus.h"

static void run(void) {
    long *flag = fixed ? shmem_calloc(1, sizeof *flag) : shmem_malloc(sizeof *flag);
    EXPECT_EQ(shmem_long_test(flag, SHMEM_CMP_NE, 0), 0); // <-
}
