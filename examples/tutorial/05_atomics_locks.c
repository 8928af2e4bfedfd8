// Lesson 5. An atomic updates one word safely, and a lock guards anything larger. The PEs share
// out a search for the number below LIMIT with the longest Collatz sequence.
#include <shmem.h>
#include <stdio.h>

enum { LIMIT = 10000, BATCH = 500 };

struct result {
    long start, steps;
};

// Only PE 0's copies of these two are used.
static long next_batch;
static struct result best;

static long best_lock; // a lock is a symmetric long that starts at 0

static long steps_from(long n) {
    long steps = 0;
    for (; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

int main(void) {
    shmem_init();

    struct result mine = {0, 0};
    long first;
    while ((first = shmem_long_atomic_fetch_add(&next_batch, BATCH, 0)) < LIMIT) {
        for (long n = first; n < first + BATCH; n++) {
            long steps = steps_from(n);
            if (steps > mine.steps) mine = (struct result){n, steps};
        }
    }

    shmem_set_lock(&best_lock);
    if (mine.steps > shmem_long_g(&best.steps, 0)) shmem_putmem(&best, &mine, sizeof mine, 0);
    shmem_clear_lock(&best_lock); // completes the put before the next PE gets the lock

    shmem_barrier_all();
    if (shmem_my_pe() == 0) printf("%ld takes %ld steps\n", best.start, best.steps);
    shmem_finalize();
    return 0;
}
