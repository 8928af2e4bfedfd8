/* Only the lock orders the two puts, and only if PE 0 takes it first, as it nearly always does. */
// says: race on
// options: --check
#include "../../check/corpus/corpus.h"

static long lock, status, scratch;

static void run(void) {
    for (int i = 0; me == 1 && i < 8; i++) shmem_long_atomic_fetch_inc(&scratch, 1);
    if (me == 0 && !fixed) shmem_long_p(&status, 1, 0);
    shmem_set_lock(&lock);
    if (me == 1 || fixed) shmem_long_p(&status, me + 1, 0);
    shmem_clear_lock(&lock);
}
