/* Four PEs each take the left fork and then the right one. */
// says: deadlock
// pes: 4
#include "../../check/corpus/corpus.h"

static long forks[4];

static void run(void) {
    int left = me, right = (me + 1) % pes;
    bool swaps = fixed && right < left;
    for (int meal = 0; meal < 2; meal++) {
        shmem_set_lock(&forks[swaps ? right : left]);
        shmem_set_lock(&forks[swaps ? left : right]);
        shmem_clear_lock(&forks[left]);
        shmem_clear_lock(&forks[right]);
    }
}
