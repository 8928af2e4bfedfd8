// The signal word lies inside the data that it announces.
// says: dest and sig_addr overlap
#include "corpus.h"

static uint64_t message[5], source[4];

static void run(void) {
    uint64_t *signal = &message[fixed ? 4 : 3];
    shmem_uint64_put_signal(message, source, 4, signal, 1, SHMEM_SIGNAL_SET, 1 - me); // <-
}
