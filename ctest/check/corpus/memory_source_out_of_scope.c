// A function sends its local array without waiting, and returns.
// says: the buffer is out of scope
#include "corpus.h"

static long data[4];

static __attribute__((noinline)) void send_row(void) {
    long row[4] = {1, 2, 3, 4};
    shmem_long_put_nbi(data, row, 4, 1); // <-
    if (fixed) shmem_quiet();
}

static void run(void) {
    if (me == 0) send_row();
    shmem_barrier_all(); // <-
}
