/* Atomics and signals that contend for one word, through several contexts. */
#include "suite.h"

enum { ROUNDS = 24, CONTEXTS = 3 };

struct words {
    long tickets, taken[ROUNDS * MAX_PES], mixed, token, tokens_seen;
    uint64_t bits, signal;
    int narrow[2];
};

static void add_by_compare_swap(shmem_ctx_t ctx, long *word, int pe) {
    for (long guess = 0, seen;; guess = seen) {
        seen = shmem_ctx_long_atomic_compare_swap(ctx, word, guess, guess + 1, pe);
        if (seen == guess) return;
    }
}

static void one_round(struct words *w, shmem_ctx_t ctx, int round, int home) {
    long ticket = shmem_ctx_long_atomic_fetch_inc(ctx, &w->tickets, home);
    EXPECT(ticket >= 0 && ticket < ROUNDS * npes);
    shmem_ctx_long_atomic_inc(ctx, &w->taken[ticket], home);
    if ((round + me) % 4)
        shmem_ctx_long_atomic_add(ctx, &w->mixed, 1, home);
    else
        add_by_compare_swap(ctx, &w->mixed, home);
    long token = shmem_ctx_long_atomic_swap(ctx, &w->token, ticket + 1, home);
    shmem_ctx_long_atomic_add(ctx, &w->tokens_seen, token, home);

    uint64_t mine = (uint64_t)1 << (63 - me);
    EXPECT(!(shmem_ctx_uint64_atomic_fetch_or(ctx, &w->bits, mine, home) & mine));
    uint64_t old = round % 2 ? shmem_ctx_uint64_atomic_fetch_and(ctx, &w->bits, ~mine, home)
                             : shmem_ctx_uint64_atomic_fetch_xor(ctx, &w->bits, mine, home);
    EXPECT(old & mine);
    shmem_ctx_int_atomic_add(ctx, &w->narrow[round % 2], round % 2 ? 1 : -1, home);
    if (round % 2)
        shmem_ctx_signal_add(ctx, &w->signal, 1, home);
    else
        shmem_ctx_putmem_signal(ctx, NULL, NULL, 0, &w->signal, 1, SHMEM_SIGNAL_ADD, home);
}

static void contend(struct words *w, const shmem_ctx_t *contexts, int home) {
    for (int round = 0; round < ROUNDS; round++)
        one_round(w, contexts[(round + me) % CONTEXTS], round, home);
    for (int i = 0; i < CONTEXTS; i++) shmem_ctx_quiet(contexts[i]);
    shmem_sync_all();
    if (me != home) return;
    long total = ROUNDS * npes;
    for (long ticket = 0; ticket < total; ticket++) EXPECT_EQ(w->taken[ticket], 1);
    EXPECT_EQ(w->tickets, total);
    EXPECT_EQ(w->mixed, total);
    EXPECT_EQ(w->token + w->tokens_seen, total * (total + 1) / 2);
    EXPECT_EQ(w->bits, 0);
    EXPECT(w->narrow[0] == -total / 2 && w->narrow[1] == total / 2);
    EXPECT_EQ(shmem_signal_fetch(&w->signal), total);
}

static void signal_updates(void) {
    static uint64_t signals[4] = {9, 9, 9, 9};
    const uint64_t large = UINT64_MAX - 100;
    (shmem_signal_set)(&signals[0], large, right);
    (shmem_signal_add)(&signals[1], large, right);
    shmem_signal_set(SHMEM_CTX_DEFAULT, &signals[2], large, right);
    shmem_signal_add(SHMEM_CTX_DEFAULT, &signals[3], large, right);
    for (int i = 0; i < 4; i += 2) {
        EXPECT_EQ(shmem_signal_wait_until(&signals[i], SHMEM_CMP_GT, 9), large);
        while (shmem_signal_fetch(&signals[i + 1]) == 9) continue; /* must make progress itself */
        EXPECT_EQ(shmem_signal_fetch(&signals[i + 1]), large + 9);
    }
}

/* The operand is passed by value, so it is gone long before the quiet. */
static void nonblocking_operands(void) {
    enum { COUNT = 300 };
    long *words = shmem_malloc(COUNT * sizeof *words), fetched[COUNT];
    for (long i = 0; i < COUNT; i++) words[i] = -i;
    shmem_sync_all();
    for (long i = 0; i < COUNT; i++) {
        if (i % 2)
            shmem_long_atomic_swap_nbi(&fetched[i], &words[i], i + me, right);
        else
            shmem_long_atomic_compare_swap_nbi(&fetched[i], &words[i], -i, i + me, right);
    }
    shmem_barrier_all();
    for (long i = 0; i < COUNT; i++) EXPECT(fetched[i] == -i && words[i] == i + left);
    shmem_free(words);
}

void check_atomics(void) {
    static struct words global;
    struct words *on_heap = shmem_calloc(1, sizeof *on_heap);
    shmem_ctx_t contexts[CONTEXTS] = {SHMEM_CTX_DEFAULT};
    for (int i = 1; i < CONTEXTS; i++) EXPECT_EQ(shmem_ctx_create(0, &contexts[i]), 0);
    contend(on_heap, contexts, 0);
    contend(&global, contexts, npes - 1);
    for (int i = 1; i < CONTEXTS; i++) shmem_ctx_destroy(contexts[i]);
    shmem_free(on_heap);
    signal_updates();
    nonblocking_operands();
}
