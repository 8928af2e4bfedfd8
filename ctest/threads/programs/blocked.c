/* A thread of PE 0 blocks in each kind of call, and PE 1 releases it only after a sibling has
 * communicated, made a context and joined a collective. */
#include "crew.h"

enum blocker { WAIT, SIGNAL_WAIT, LOCK, BARRIER, REDUCTION, ALLOCATION, BLOCKERS };

static long lock, flag, visits, one = 1, sum;
static uint64_t signal_word;
static atomic_long entered, left;
static shmem_team_t side_team;

static void block(int blocker) {
    entered++;
    switch (blocker) {
    case WAIT: shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1); break;
    case SIGNAL_WAIT: shmem_signal_wait_until(&signal_word, SHMEM_CMP_EQ, 1); break;
    case LOCK: shmem_set_lock(&lock), shmem_clear_lock(&lock); break;
    case BARRIER: shmem_barrier_all(); break;
    case REDUCTION: shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &one, 1); break;
    default: shmem_free(shmem_malloc(64));
    }
    left++;
}

static void release(int blocker) {
    switch (blocker) {
    case WAIT: shmem_long_atomic_set(&flag, 1, 0); break;
    case SIGNAL_WAIT: shmem_signal_set(&signal_word, 1, 0); break;
    case LOCK: shmem_clear_lock(&lock); break;
    default: block(blocker);
    }
}

static void work_beside(int blocker, long *word) {
    struct worker blocked;
    start_worker(&blocked, block, blocker);
    sleep_until(&entered, blocker + 1);
    usleep(10000);
    shmem_ctx_t contexts[] = {SHMEM_CTX_DEFAULT, new_context(SHMEM_CTX_PRIVATE)};
    for (int i = 0; i < 2; i++) {
        shmem_ctx_long_p(contexts[i], word, 2 * blocker + i, 1);
        shmem_ctx_quiet(contexts[i]);
        EXPECT_EQ(shmem_ctx_long_g(contexts[i], word, 1), 2 * blocker + i);
        EXPECT_EQ(shmem_ctx_long_atomic_fetch_inc(contexts[i], &visits, 1), 2 * blocker + i);
    }
    shmem_ctx_destroy(contexts[1]);
    EXPECT_EQ(left, blocker);
    shmem_team_sync(side_team);
    join_worker(&blocked);
}

int main(void) {
    start_pe(SHMEM_THREAD_MULTIPLE);
    EXPECT_EQ(pes, 2);
    long *word = shmem_malloc(sizeof *word);
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 2, NULL, 0, &side_team), 0);
    for (int blocker = 0; blocker < BLOCKERS; blocker++) {
        if (me == 1 && blocker == LOCK) shmem_set_lock(&lock);
        shmem_barrier_all();
        if (me == 0) {
            work_beside(blocker, word);
        } else {
            shmem_team_sync(side_team);
            release(blocker);
        }
    }
    EXPECT_EQ(sum, 2);
    shmem_finalize();
    return 0;
}
