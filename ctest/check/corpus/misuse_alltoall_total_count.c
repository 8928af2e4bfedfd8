/* An all-to-all is given the length of the whole buffer. */
// cure: the number of elements for each PE
#include "corpus.h"

static int sent[6] = {1, 2, 3, 4, 5, 6}, received[6];

static void run(void) {
    shmem_int_alltoall(SHMEM_TEAM_WORLD, received, sent, fixed ? 3 : 6); // <-
    EXPECT_EQ(received[5], 3 * me + 3);
}
