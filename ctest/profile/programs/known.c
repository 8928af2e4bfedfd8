// Calls whose counts test_profile_counts.py knows. Needs 4 PEs.
#include "expect.h"

#include <shmem.h>

static long words[4096], source[4096], lock, sync_words[SHMEM_SYNC_SIZE];
static int counter;
static uint64_t signal_word;

static void point_to_point(int me) {
    int right = (me + 1) % 4, left = (me + 3) % 4;
    long copy[16];
    for (int i = 0; i <= me; i++) shmem_long_put(words, source, 100, right);
    shmem_putmem_nbi(&words[200], source, 3, left);
    shmem_putmem(NULL, NULL, 0, left);
    shmem_iput32(&words[300], source, 2, 3, 5, right);
    shmem_long_ibput(&words[400], source, 4, 4, 3, 2, right);
    shmem_put128_signal(&words[500], source, 4, &signal_word, 1, SHMEM_SIGNAL_ADD, right);
    shmem_get(copy, source, 16, left);
    EXPECT_EQ(shmem_long_g(&source[7], me), 7);
    for (int i = 0; i < 10; i++) shmem_int_atomic_fetch_inc(&counter, 0);
    shmem_signal_add(&signal_word, 1, right);
    shmem_quiet();
    EXPECT_EQ(shmem_signal_wait_until(&signal_word, SHMEM_CMP_EQ, 2), 2);
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
}

// The team's PEs 0 and 1 are the world's 3 and 1.
static void on_a_team(int me) {
    shmem_team_t odd;
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, 3, -2, 2, NULL, 0, &odd), 0);
    if (me % 2 == 0) return;
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_team_create_ctx(odd, 0, &ctx), 0);
    if (me == 1) shmem_ctx_long_p(ctx, &words[600], 1, 0);
    shmem_ctx_destroy(ctx);
    shmem_long_broadcast(odd, &words[700], source, 10, 0);
    shmem_team_destroy(odd);
}

int main(void) {
    for (int i = 0; i < 4096; i++) source[i] = i;
    shmem_init();
    int me = shmem_my_pe();
    shmem_barrier_all();
    point_to_point(me);
    on_a_team(me);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &words[800], source, 2);
    shmem_long_sum_inscan(SHMEM_TEAM_WORLD, &words[900], source, 1);
    if (me % 2 == 0) shmem_fcollect32(&words[1000], source, 5, 0, 1, 2, sync_words);

    shmem_pcontrol(0);
    shmem_long_put(&words[2000], source, 1000, me);
    shmem_barrier_all();
    shmem_pcontrol(2, "ignored");
    shmem_barrier_all();

    EXPECT_EQ(words[99], 99);
    EXPECT_EQ(words[801], 4);
    EXPECT_EQ(counter, me ? 0 : 40);
    shmem_finalize();
    return 0;
}
