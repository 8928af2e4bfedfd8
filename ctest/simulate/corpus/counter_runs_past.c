/* PE 0 waits for the count of results to equal 1, but the second may come before it looks. */
// says: deadlock
#include "../../check/corpus/corpus.h"

static long results;

static void run(void) {
    if (me == 1) {
        shmem_long_atomic_inc(&results, 0);
        shmem_quiet();
        for (int i = 0; i < 3; i++) shmem_long_atomic_fetch(&results, 1);
        shmem_long_atomic_inc(&results, 0);
    } else {
        shmem_long_wait_until(&results, fixed ? SHMEM_CMP_GE : SHMEM_CMP_EQ, 1);
        shmem_long_wait_until(&results, SHMEM_CMP_EQ, 2);
    }
}
