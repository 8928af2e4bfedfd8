// A PE waits for the second signal and reads the first one's data.
// says: race
#include "corpus.h"

static int data[2];
static uint64_t ready[2];

static void run(void) {
    if (me == 0) {
        for (int i = 0; i < 2; i++)
            shmem_int_put_signal(&data[i], &i, 1, &ready[i], 1, SHMEM_SIGNAL_SET, 1); // <-
    } else {
        shmem_signal_wait_until(&ready[fixed ? 0 : 1], SHMEM_CMP_EQ, 1);
        shmem_int_g(&data[0], 1); // <-
    }
}
