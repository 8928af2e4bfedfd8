/* The last PE to arrive at a home-made barrier lets the others go before it clears the count. */
// says: deadlock
// pes: 3
#include "../../check/corpus/corpus.h"

static long arrived, passed;

static void run(void) {
    for (long round = 1; round <= 2; round++) {
        if (shmem_long_atomic_fetch_inc(&arrived, 0) == pes - 1) {
            if (fixed) shmem_long_atomic_swap(&arrived, 0, 0);
            for (int pe = 0; pe < pes; pe++) shmem_long_atomic_inc(&passed, pe);
            if (!fixed) shmem_long_atomic_swap(&arrived, 0, 0);
        }
        shmem_long_wait_until(&passed, SHMEM_CMP_GE, round);
    }
}
