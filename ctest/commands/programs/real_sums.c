/* All PEs add to the floats and doubles of all PEs at once. The sums are exact in any order. */
#include "expect.h"

#include <shmem.h>

enum { ROUNDS = 20, MAX_PES = 8 };

struct words {
    float before, single, after;
    double sum, tickets, large;
};

static struct words global;

static void add_everywhere(struct words *words, shmem_ctx_t ctx) {
    int pes = shmem_n_pes();
    static float old_single[ROUNDS][MAX_PES];
    static double old_sum[ROUNDS][MAX_PES];
    for (int round = 0; round < ROUNDS; round++) {
        for (int pe = 0; pe < pes; pe++) {
            shmem_atomic_add(&words->single, 0.5F, pe);
            shmem_atomic_add(&words->sum, -0.25, pe);
            shmem_atomic_add(ctx, &words->single, 0.25F, pe);
            shmem_atomic_add(ctx, &words->sum, 1e6, pe);
            shmem_atomic_fetch_add_nbi(&old_single[round][pe], &words->single, 1, pe);
            shmem_atomic_fetch_add_nbi(ctx, &old_sum[round][pe], &words->sum, 2, pe);
        }
    }
    shmem_ctx_quiet(ctx);
    shmem_barrier_all();
    EXPECT_EQ(shmem_atomic_fetch(&words->single, shmem_my_pe()), 1.75 * ROUNDS * pes);
    EXPECT_EQ(words->sum, (1e6 + 1.75) * ROUNDS * pes);
    EXPECT(words->before == 0 && words->after == 0);
    for (int pe = 0; pe < pes; pe++) EXPECT(old_single[ROUNDS - 1][pe] >= ROUNDS - 1);
}

/* Each old value is handed out once. */
static void draw_tickets(struct words *words) {
    static double mine, all;
    mine = 0;
    for (int i = 0; i < ROUNDS; i++) mine += shmem_atomic_fetch_add(&words->tickets, 0.5, 0);
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, &all, &mine, 1);
    int count = ROUNDS * shmem_n_pes();
    EXPECT_EQ(all, 0.25 * count * (count - 1));
}

/* Each 1 is lost to rounding, but a sum of several would not be. */
static void round_each_sum(struct words *words) {
    words->large = 0x1p53;
    shmem_barrier_all();
    for (int i = 0; i < 200; i++)
        shmemx_double_atomic_add(&words->large, 1, shmem_n_pes() - 1 - shmem_my_pe());
    shmem_barrier_all();
    EXPECT_EQ(words->large, 0x1p53);
}

int main(void) {
    shmem_init();
    EXPECT(shmem_n_pes() <= MAX_PES);
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
    struct words *places[] = {&global, shmem_calloc(1, sizeof global)};
    for (int i = 0; i < 2; i++) {
        add_everywhere(places[i], ctx);
        draw_tickets(places[i]);
        round_each_sum(places[i]);
    }
    shmem_ctx_destroy(ctx);
    shmem_free(places[1]);
    shmem_finalize();
    return 0;
}
