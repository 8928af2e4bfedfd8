/* The last PE spins and makes no library call until PE 0 is done with it. Then both spin, and what
 * PE 0 has staged and batched must arrive with no quiet. A stall is a time-out. */
#include "expect.h"

#include <shmem.h>

enum { WORDS = 1 << 15 };

struct segment {
    long words[WORDS], counter, locks[8];
    long released, staged, batched, seen;
};

static long local[WORDS];

static void spin_until_set(const long *flag) {
    while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) continue;
}

static void work_on(struct segment *s, shmem_ctx_t ctx, int pe) {
    for (long i = 0; i < WORDS; i++) local[i] = i;
    shmem_put(ctx, s->words, local, WORDS, pe);
    shmem_ctx_quiet(ctx);
    EXPECT_EQ(shmem_g(ctx, &s->words[WORDS - 1], pe), WORDS - 1);
    shmem_iget(ctx, local, s->words, 1, 2, WORDS / 2, pe);
    for (long i = 0; i < WORDS / 2; i++) EXPECT_EQ(local[i], 2 * i);
    EXPECT_EQ(shmem_atomic_fetch_add(ctx, &s->counter, 5, pe), 0);
    EXPECT_EQ(shmem_atomic_compare_swap(ctx, &s->counter, 5, 6, pe), 5);
    for (int i = 0; i < 8; i++) { /* some have their home on the spinning PE */
        shmem_set_lock(&s->locks[i]);
        shmem_clear_lock(&s->locks[i]);
    }
}

static void run(struct segment *s, shmem_ctx_t ctx) {
    int last = shmem_n_pes() - 1;
    shmem_barrier_all();
    if (shmem_my_pe() == 0) {
        work_on(s, ctx, last);
        shmem_atomic_set(&s->released, 1, last);
        shmem_p(ctx, &s->staged, 1, last);
        shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
        shmem_p(ctx, &s->batched, 1, last);
        spin_until_set(&s->seen);
        shmem_ctx_session_stop(ctx);
    } else if (shmem_my_pe() == last) {
        spin_until_set(&s->released);
        EXPECT_EQ(s->counter, 6);
        spin_until_set(&s->staged);
        spin_until_set(&s->batched);
        shmem_p(&s->seen, 1, 0);
    }
}

int main(void) {
    shmem_init();
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
    run(shmem_calloc(1, sizeof(struct segment)), ctx);
#ifndef IN_LIBRARY /* whose globals are not symmetric */
    static struct segment global;
    run(&global, ctx);
#endif
    shmem_finalize();
    return 0;
}
