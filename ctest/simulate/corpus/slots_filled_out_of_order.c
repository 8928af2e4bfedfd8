/* A count of filled slots does not say which are filled: the second producer may finish first. */
// says: expected
// pes: 3
#include "../../check/corpus/corpus.h"

static long reserved, filled, slots[2];

static void run(void) {
    if (me > 0) {
        long slot = shmem_long_atomic_fetch_inc(&reserved, 0);
        shmem_long_atomic_set(&slots[slot], me, 0);
        shmem_fence();
        shmem_long_atomic_inc(&filled, 0);
        return;
    }
    for (long slot = 0; slot < 2; slot++) {
        shmem_long_wait_until(fixed ? &slots[slot] : &filled, SHMEM_CMP_GT, fixed ? 0 : slot);
        EXPECT(shmem_long_atomic_fetch(&slots[slot], 0) > 0);
    }
}
