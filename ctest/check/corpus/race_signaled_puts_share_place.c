// Each put with a signal goes to the same place, and nobody acknowledges them.
// cure: give each message its own place
// never: Put a fence
#include "corpus.h"

static int items[3];
static uint64_t arrived;

static void run(void) {
    for (int i = 0; me == 0 && i < 3; i++)
        shmem_int_put_signal(&items[fixed ? i : 0], &i, 1, &arrived, 1, SHMEM_SIGNAL_ADD, 1); // <-
    if (me == 1) shmem_signal_wait_until(&arrived, SHMEM_CMP_GE, 3);
    for (int i = 0; me == 1 && fixed && i < 3; i++) EXPECT_EQ(items[i], i);
}
