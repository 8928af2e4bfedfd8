// A producer reuses one place without waiting for the consumer.
// cure: Wait for an acknowledgement from PE 1
// never: sets the flag
// flags: --check
#include "corpus.h"

static int item, sent, taken;

static void run(void) {
    for (int round = 1; round <= 2; round++) {
        if (me == 0) {
            shmem_int_p(&item, round, 1); // <-
            shmem_fence();
            if (fixed || round == 1) shmem_int_atomic_set(&sent, round, 1);
            if (fixed) shmem_int_wait_until(&taken, SHMEM_CMP_GE, round);
        } else if (fixed || round == 1) {
            shmem_int_wait_until(&sent, SHMEM_CMP_GE, round);
            EXPECT(item == round || !fixed); // <-
            if (fixed) shmem_int_atomic_set(&taken, round, 0);
        }
    }
}
