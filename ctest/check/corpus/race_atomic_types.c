// Atomics of two types meet on one word.
// cure: the same type
#include "corpus.h"

static uint64_t word;

static void run(void) {
    if (me == 0 || fixed)
        shmem_uint64_atomic_or(&word, 1, 0); // <-
    else
        shmem_uint32_atomic_or((uint32_t *)&word, 2, 0); // <-
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(word, 1);
}
