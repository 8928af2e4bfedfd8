// memcpy reads a buffer that a put may still be filling.
// says: in memcpy
// flags: --check
#include "corpus.h"

static char inbox[16];

static void run(void) {
    char copy[16];
    shmem_putmem(inbox, "fifteen letters", 16, 1 - me); // <-
    if (fixed) shmem_barrier_all();
    memcpy(copy, inbox, sizeof copy); // <-
    EXPECT_EQ(copy[15], 0);
}
