/* Whoever sees the flag sees the data, however the two were sent and ordered. */
#include "suite.h"

enum { WORDS = 1 << 14 };

enum sending { PUT, PUT_NBI, STRIDED, ATOMIC, SENDINGS };
enum ordering { FENCE, QUIET, PE_QUIET, SIGNAL, SIGNAL_NBI, ORDERINGS };

struct mailbox {
    long data[WORDS];
    uint64_t flag;
};

static long source[WORDS];

static void send_data(shmem_ctx_t ctx, enum sending how, long *data, size_t count, int pe) {
    switch (how) {
    case PUT: shmem_ctx_long_put(ctx, data, source, count, pe); break;
    case PUT_NBI: shmem_ctx_long_put_nbi(ctx, data, source, count, pe); break;
    case STRIDED:
        shmem_ctx_long_iput(ctx, data, source, 2, 2, count / 2, pe);
        shmem_ctx_long_iput(ctx, data + 1, source + 1, 2, 2, count / 2, pe);
        break;
    default:
        for (size_t i = 0; i < count; i++) shmem_ctx_long_atomic_set(ctx, &data[i], source[i], pe);
    }
}

static void order(shmem_ctx_t ctx, enum ordering how, int pe) {
    bool plain = ctx == SHMEM_CTX_DEFAULT;
    if (how == FENCE) plain ? shmem_fence() : shmem_ctx_fence(ctx);
    if (how == QUIET) plain ? shmem_quiet() : shmem_ctx_quiet(ctx);
    if (how == PE_QUIET) plain ? shmem_pe_quiet(&pe, 1) : shmem_ctx_pe_quiet(ctx, &pe, 1);
}

static void pass(shmem_ctx_t ctx, int pe, enum sending sending, enum ordering ordering, long *data,
                 uint64_t *flag) {
    static long turn;
    size_t count = ++turn % 3 || sending == ATOMIC ? 4 : WORDS;
    for (size_t i = 0; i < count; i++) source[i] = turn * MAX_PES + me;
    if (ordering < SIGNAL) {
        send_data(ctx, sending, data, count, pe);
        order(ctx, ordering, pe);
        shmem_ctx_signal_set(ctx, flag, turn, pe);
    } else {
        (ordering == SIGNAL ? shmem_ctx_long_put_signal : shmem_ctx_long_put_signal_nbi)(
            ctx, data, source, count, flag, turn, SHMEM_SIGNAL_SET, pe);
    }
    /* No quiet yet: the flag must get there without one. */
    shmem_signal_wait_until(flag, SHMEM_CMP_EQ, turn);
    for (size_t i = count; i-- > 0;) EXPECT_EQ(data[i], turn * MAX_PES + left);
    shmem_ctx_quiet(ctx);
    shmem_sync_all();
}

static void flags_follow_data(shmem_ctx_t ctx, int pe, struct mailbox *boxes[2], uint64_t *seed) {
    for (enum ordering ordering = FENCE; ordering < ORDERINGS; ordering++) {
        for (enum sending sending = PUT; sending < SENDINGS; sending++) {
            uint64_t places = sending + draw_below(seed, 4);
            pass(ctx, pe, sending, ordering, boxes[places % 2]->data, &boxes[places / 2 % 2]->flag);
        }
    }
}

/* Each write takes another route than the one before it, and the last must win. */
static void fences_order_writes_to_one_word(shmem_ctx_t ctx, int pe, long *data) {
    for (int first = PUT; first < SENDINGS; first++) {
        for (int second = PUT; second < SENDINGS; second++) {
            long *words = &data[2 * (first * SENDINGS + second)];
            source[0] = source[1] = -1;
            send_data(ctx, first == PUT_NBI ? PUT : first, words, 2, pe);
            shmem_ctx_fence(ctx);
            source[0] = source[1] = me;
            send_data(ctx, second == PUT_NBI ? PUT : second, words, 2, pe);
        }
    }
    shmem_ctx_quiet(ctx);
    shmem_sync_all();
    for (int i = 0; i < 2 * SENDINGS * SENDINGS; i++) EXPECT_EQ(data[i], left);
    shmem_sync_all();
}

/* After a quiet the data is at its target, so a PE that was told by another route can get it. */
static void quiet_completes(shmem_ctx_t ctx, int pe, long *data, enum ordering how) {
    long fetched[2] = {0};
    data[2] = data[3] = 50 + me;
    shmem_sync_all();
    source[0] = source[1] = 10 * me + how;
    send_data(ctx, STRIDED, data, 2, pe);
    shmem_ctx_long_get_nbi(ctx, &fetched[0], &data[2], 1, pe);
    shmem_ctx_long_atomic_fetch_inc_nbi(ctx, &fetched[1], &data[3], pe);
    order(ctx, how, pe);
    EXPECT(fetched[0] == 50 + right && fetched[1] == 50 + right);
    shmem_sync_all();
    EXPECT_EQ(shmem_long_g(&data[1], left), 10 * ((left + npes - 1) % npes) + how);
    shmem_sync_all();
}

static void exercise(shmem_ctx_t ctx, int pe, struct mailbox *boxes[2], uint64_t *seed) {
    flags_follow_data(ctx, pe, boxes, seed);
    for (int place = 0; place < 2; place++) {
        fences_order_writes_to_one_word(ctx, pe, boxes[place]->data);
        quiet_completes(ctx, pe, boxes[place]->data, QUIET);
        quiet_completes(ctx, pe, boxes[place]->data, PE_QUIET);
    }
}

void check_ordering(void) {
    static struct mailbox global;
    struct mailbox *boxes[] = {shmem_calloc(1, sizeof global), &global};
    uint64_t seed = npes;
    shmem_team_t reversed = split_reversed();
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_team_create_ctx(reversed, 0, &ctx), 0);
    exercise(SHMEM_CTX_DEFAULT, right, boxes, &seed);
    exercise(ctx, npes - 1 - right, boxes, &seed);

    /* A session is a hint, and changes none of this. */
    shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, &(shmem_ctx_session_config_t){0}, 0);
    exercise(ctx, npes - 1 - right, boxes, &seed);
    shmem_ctx_session_stop(ctx);

    shmem_ctx_destroy(ctx);
    shmem_team_destroy(reversed);
    shmem_free(boxes[0]);
}
