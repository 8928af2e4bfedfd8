/* Locks exclude, complete the holder's puts, and fit in one long. */
#include "suite.h"

enum { ROUNDS = 10, GUARD = 77 };

struct guarded {
    long before, lock, after, counter;
};

static void count_under_lock(struct guarded *g) {
    g->before = g->after = GUARD;
    shmem_sync_all();
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 3 || shmem_test_lock(&g->lock) != 0) shmem_set_lock(&g->lock);
        long next = shmem_long_g(&g->counter, npes - 1) + 1;
        shmem_long_put_nbi(&g->counter, &next, 1, npes - 1); /* only the release completes it */
        shmem_clear_lock(&g->lock);
    }
    shmem_sync_all();
    if (me == npes - 1) EXPECT_EQ(g->counter, ROUNDS * npes);
    EXPECT(g->before == GUARD && g->after == GUARD);
}

static void testing_never_waits(long *held, long *other) {
    if (me == 0) EXPECT_EQ(shmem_test_lock(held), 0);
    shmem_sync_all();
    if (me != 0) EXPECT_EQ(shmem_test_lock(held), 1);
    shmem_set_lock(other);
    shmem_clear_lock(other);
    shmem_sync_all();
    if (me == 0) shmem_clear_lock(held);
    shmem_barrier_all();
    if (me == npes - 1) { /* the failed tests have left nobody in the queue */
        EXPECT_EQ(shmem_test_lock(held), 0);
        shmem_clear_lock(held);
    }
}

void check_locks(void) {
    static struct guarded global;
    struct guarded *on_heap = shmem_calloc(1, sizeof *on_heap);
    count_under_lock(&global);
    count_under_lock(on_heap);
    testing_never_waits(&global.lock, &on_heap->lock);
    shmem_free(on_heap);
}
