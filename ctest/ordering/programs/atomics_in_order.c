/* A context's atomics on one word happen in the order of the calls, with no fence, whichever routes
 * they take. PE 0 tries every pair of forms, in and out of a session, on each PE. The first of a
 * pair adds to the word, and the second replaces it, so their order shows in the result. */
#include "expect.h"

#include <shmem.h>

enum form { POSTED, SIGNAL, FETCHED, FETCHED_LATER, FORMS };
enum { START = 100, STEP = 5, REPLACEMENT = 7 };

static void set_session(shmem_ctx_t ctx, int on) {
    if (on)
        shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    else
        shmem_ctx_session_stop(ctx);
}

static void add(shmem_ctx_t ctx, enum form form, uint64_t *word, uint64_t *old, int pe) {
    if (form == POSTED) shmem_atomic_add(ctx, word, STEP, pe);
    if (form == SIGNAL) shmem_ctx_signal_add(ctx, word, STEP, pe);
    if (form == FETCHED) *old = shmem_atomic_fetch_add(ctx, word, STEP, pe);
    if (form == FETCHED_LATER) shmem_atomic_fetch_add_nbi(ctx, old, word, STEP, pe);
}

static void replace(shmem_ctx_t ctx, enum form form, uint64_t *word, uint64_t *old, int pe) {
    if (form == POSTED) shmem_atomic_set(ctx, word, REPLACEMENT, pe);
    if (form == SIGNAL) shmem_ctx_signal_set(ctx, word, REPLACEMENT, pe);
    if (form == FETCHED) *old = shmem_atomic_swap(ctx, word, REPLACEMENT, pe);
    if (form == FETCHED_LATER) shmem_atomic_swap_nbi(ctx, old, word, REPLACEMENT, pe);
}

static int count_overtakings(shmem_ctx_t ctx, uint64_t *word, int pe) {
    int overtakings = 0;
    for (int pair = 0; pair < 4 * FORMS * FORMS; pair++) {
        int first = pair / 4 / FORMS, second = pair / 4 % FORMS;
        uint64_t before_add = START, before_replacing = START + STEP;
        shmem_atomic_swap(ctx, word, START, pe);
        set_session(ctx, pair & 1);
        add(ctx, first, word, &before_add, pe);
        set_session(ctx, pair & 2);
        replace(ctx, second, word, &before_replacing, pe);
        shmem_ctx_session_stop(ctx);
        shmem_ctx_quiet(ctx);
        if (before_add == START && before_replacing == START + STEP &&
            shmem_atomic_fetch(ctx, word, pe) == REPLACEMENT)
            continue;
        fprintf(stderr, "on PE %d, form %d (session %d) overtook form %d (session %d)\n", pe,
                second, pair / 2 % 2, first, pair % 2);
        overtakings++;
    }
    return overtakings;
}

int main(void) {
    static uint64_t global;
    shmem_init();
    uint64_t *heap = shmem_malloc(sizeof *heap);
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
    int overtakings = 0;
    for (int pe = 0; shmem_my_pe() == 0 && pe < shmem_n_pes(); pe++)
        overtakings += count_overtakings(SHMEM_CTX_DEFAULT, heap, pe) +
                       count_overtakings(ctx, heap, pe) + count_overtakings(ctx, &global, pe);
    EXPECT_EQ(overtakings, 0);
    shmem_finalize();
    return 0;
}
