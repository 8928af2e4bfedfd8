/* Each PE waits for its neighbor's halo, but not until the neighbor has read its own. */
// says: expected
#include "../../check/corpus/corpus.h"

static long halo[2];
static uint64_t step_signal;

static void run(void) {
    for (long step = 1; step <= 3; step++) {
        long *buffer = &halo[fixed ? step % 2 : 0];
        shmem_long_put_signal(buffer, &step, 1, &step_signal, 1, SHMEM_SIGNAL_ADD, 1 - me);
        shmem_signal_wait_until(&step_signal, SHMEM_CMP_GE, step);
        EXPECT_EQ(*buffer, step);
        shmem_quiet();
    }
}
