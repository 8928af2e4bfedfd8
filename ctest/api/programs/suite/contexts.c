/* Contexts and sessions. */
#include "suite.h"

static shmem_ctx_t default_ctx = SHMEM_CTX_DEFAULT, invalid_ctx = SHMEM_CTX_INVALID;
static const shmem_ctx_session_config_t no_config;

static shmem_team_t team_of(shmem_ctx_t ctx) {
    shmem_team_t team = SHMEM_TEAM_INVALID;
    EXPECT_EQ(shmem_ctx_get_team(ctx, &team), 0);
    return team;
}

static void predefined_handles(void) {
    shmem_team_t team = SHMEM_TEAM_WORLD;
    shmem_ctx_t ctx = default_ctx;
    EXPECT_EQ(team_of(default_ctx), SHMEM_TEAM_WORLD);
    EXPECT(shmem_ctx_get_team(invalid_ctx, &team) != 0);
    EXPECT_EQ(team, SHMEM_TEAM_INVALID);
    EXPECT(shmem_team_create_ctx(SHMEM_TEAM_INVALID, 0, &ctx) != 0);
    EXPECT_EQ(ctx, SHMEM_CTX_INVALID);
    shmem_ctx_fence(invalid_ctx);
    shmem_ctx_quiet(invalid_ctx);
    shmem_ctx_pe_quiet(invalid_ctx, &right, 1);
    shmem_ctx_session_start(invalid_ctx, SHMEM_CTX_SESSION_BATCH, &no_config, 0);
    shmem_ctx_session_stop(invalid_ctx);
    shmem_ctx_destroy(invalid_ctx);
}

static void every_option(long *words) {
    for (long i = 0; i < 8; i++) {
        long options = (i & 1 ? SHMEM_CTX_SERIALIZED : 0) | (i & 2 ? SHMEM_CTX_PRIVATE : 0) |
                       (i & 4 ? SHMEM_CTX_NOSTORE : 0);
        long value = 100 * i + me;
        shmem_ctx_t ctx = SHMEM_CTX_INVALID;
        EXPECT_EQ(shmem_ctx_create(options, &ctx), 0);
        EXPECT(ctx != SHMEM_CTX_INVALID && ctx != SHMEM_CTX_DEFAULT);
        EXPECT_EQ(team_of(ctx), SHMEM_TEAM_WORLD);
        shmem_ctx_long_put_nbi(ctx, &words[i], &value, 1, right);
        shmem_ctx_destroy(ctx); /* quiets */
    }
    shmem_sync_all();
    for (long i = 0; i < 8; i++) EXPECT_EQ(words[i], 100 * i + left);
}

/* Only one PE creates any, and more of them than a pool has windows. */
static void creation_is_local(long *words, int count) {
    shmem_ctx_t *contexts = calloc(count, sizeof(shmem_ctx_t));
    for (int i = 0; me == 0 && i < count; i++) {
        EXPECT_EQ(shmem_team_create_ctx(SHMEM_TEAM_WORLD, 0, &contexts[i]), 0);
        for (int j = 0; j < i; j++) EXPECT(contexts[i] != contexts[j]);
        shmem_ctx_long_p(contexts[i], &words[i], i + 1, npes - 1);
    }
    for (int i = 0; me == 0 && i < count; i++) shmem_ctx_destroy(contexts[i]);
    shmem_sync_all();
    for (int i = 0; me == npes - 1 && i < count; i++) EXPECT_EQ(words[i], i + 1);
    free(contexts);
}

static void numbers_follow_the_team(shmem_team_t team, long *word) {
    shmem_ctx_t ctx;
    int rank = shmem_team_my_pe(team), size = shmem_team_n_pes(team);
    EXPECT_EQ(shmem_team_create_ctx(team, 0, &ctx), 0);
    EXPECT_EQ(team_of(ctx), team);
    shmem_ctx_long_p(ctx, word, me, (rank + 1) % size);
    shmem_ctx_destroy(ctx);
    shmem_team_sync(team);
    EXPECT_EQ(*word, shmem_team_translate_pe(team, (rank + size - 1) % size, SHMEM_TEAM_WORLD));
}

static void team_contexts(long *words) {
    shmem_team_t row, column;
    EXPECT_EQ(shmem_team_split_2d(SHMEM_TEAM_WORLD, 2, NULL, 0, &row, NULL, 0, &column), 0);
    numbers_follow_the_team(row, &words[0]); /* though num_contexts is 0 */
    numbers_follow_the_team(column, &words[1]);
    numbers_follow_the_team(SHMEM_TEAM_SHARED, &words[2]);

    shmem_ctx_t ctx;
    long value = 5;
    EXPECT_EQ(shmem_team_create_ctx(column, 0, &ctx), 0);
    shmem_ctx_long_put_nbi(ctx, &words[3], &value, 1, (me / 2 + 1) % shmem_team_n_pes(column));
    shmem_team_destroy(column); /* destroys the context, and so quiets it */
    shmem_team_destroy(row);
    shmem_sync_all();
    EXPECT_EQ(words[3], 5);
}

static void sessions(shmem_ctx_t ctx, long *words, int count) {
    shmem_ctx_session_config_t config = {.total_ops = 10}; /* an estimate, and far too low */
    memset(words, 0, count * sizeof *words);
    shmem_sync_all();
    shmem_ctx_session_stop(ctx);
    shmem_ctx_session_start(ctx, 0, &no_config, 0);
    shmem_ctx_session_stop(ctx);
    shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, &config, SHMEM_CTX_SESSION_TOTAL_OPS);
    shmem_ctx_session_start(ctx, 0, &no_config, 0);
    for (int i = 2; i < count; i++) {
        shmem_ctx_long_p(ctx, &words[i], i + me, right);
        shmem_ctx_long_atomic_add(ctx, &words[0], i, i % npes);
    }
    EXPECT_EQ(shmem_ctx_long_atomic_fetch_inc(ctx, &words[1], right), 0);
    shmem_ctx_session_stop(ctx);
    shmem_ctx_session_stop(ctx);
    shmem_ctx_quiet(ctx);
    shmem_sync_all();
    long sum = 0;
    for (int i = 2; i < count; i++) {
        EXPECT_EQ(words[i], i + left);
        sum += i % npes == me ? i * npes : 0;
    }
    EXPECT(words[0] == sum && words[1] == 1);
}

void check_contexts(void) {
    enum { WORDS = 3000 };
    static long global[WORDS];
    long *words = shmem_calloc(WORDS, sizeof *words);
    shmem_ctx_t ctx;
    predefined_handles();
    every_option(words);
    team_contexts(words + 8);
    creation_is_local(words + 12, 300);
    EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &ctx), 0);
    sessions(ctx, words, WORDS);
    sessions(SHMEM_CTX_DEFAULT, global, WORDS);
    shmem_ctx_destroy(ctx);
    shmem_free(words);
}
