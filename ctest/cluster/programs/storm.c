/* Adds, compare-and-swaps, swaps and xors on one word, from every PE and several contexts.
 * The low half counts; the high half is xor-ed. A swap takes both away, to be accounted for. */
#include "expect.h"

#include <shmem.h>

enum { ROUNDS = 60, CONTEXTS = 3 };

static uint64_t global_word;
static uint64_t balance[2], totals[2];

static void account(uint64_t taken) {
    balance[0] -= taken & UINT32_MAX;
    balance[1] ^= taken >> 32;
}

static void storm(const shmem_ctx_t *contexts, uint64_t *word) {
    uint64_t random = 12345 + (uint64_t)shmem_my_pe();
    balance[0] = balance[1] = 0;
    shmem_barrier_all();
    for (int round = 0; round < ROUNDS; round++) {
        shmem_ctx_t ctx = contexts[round % CONTEXTS];
        random = random * 6364136223846793005U + 1;
        for (int i = 0; i < 4; i++) shmem_atomic_add(ctx, word, 3, 0);
        shmem_atomic_xor(ctx, word, random >> 32 << 32, 0);
        balance[0] += 12;
        balance[1] ^= random >> 32;
        uint64_t seen = shmem_atomic_fetch_inc(ctx, word, 0) + 1;
        balance[0] += 1 + (shmem_atomic_compare_swap(ctx, word, seen, seen + 1, 0) == seen);
        if (round % 5 == 0) account(shmem_atomic_swap(ctx, word, 0, 0));
    }
    for (int i = 0; i < CONTEXTS; i++) shmem_ctx_quiet(contexts[i]);
    shmem_barrier_all();
    if (shmem_my_pe() == 0) account(*word);
    shmem_sum_reduce(SHMEM_TEAM_WORLD, &totals[0], &balance[0], 1);
    shmem_xor_reduce(SHMEM_TEAM_WORLD, &totals[1], &balance[1], 1);
    EXPECT_EQ(totals[0], 0);
    EXPECT_EQ(totals[1], 0);
}

int main(void) {
    shmem_init();
    shmem_ctx_t contexts[CONTEXTS] = {SHMEM_CTX_DEFAULT};
    EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &contexts[1]), 0);
    EXPECT_EQ(shmem_ctx_create(0, &contexts[2]), 0);
    shmem_ctx_session_start(contexts[2], SHMEM_CTX_SESSION_BATCH, NULL, 0);
    storm(contexts, shmem_calloc(1, sizeof(uint64_t)));
    storm(contexts, &global_word);
    shmem_ctx_destroy(contexts[1]);
    shmem_finalize();
}
