// The flag still holds the last round's value.
// says: after its 2nd shmem_int_wait_until
// cure: Wait for a value that the flag cannot hold yet
// flags: --check
#include "corpus.h"

static int halo, flag;

static void run(void) {
    for (int round = 1; round <= 2; round++) {
        if (me == 0) {
            shmem_int_p(&halo, round, 1); // <-
            shmem_fence();
            if (fixed || round == 1) shmem_int_atomic_set(&flag, round, 1);
        } else {
            shmem_int_wait_until(&flag, SHMEM_CMP_GE, fixed ? round : 1); // <-
            EXPECT(halo == round || !fixed);                              // <-
        }
        shmem_barrier_all();
    }
}
