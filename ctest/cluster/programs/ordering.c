/* Fences, signals and locks order data in one segment before a flag in the other, however the data
 * travels: staged, in place, strided or batched. */
#include "expect.h"

#include <shmem.h>

enum { WORDS = 6000 };
enum carrier { STAGED, LARGE, STRIDED, BATCHED, SIGNALLED, CARRIERS };

struct segment {
    long data[WORDS];
    uint64_t flag;
    long lock, counter;
};

static struct segment global;
static long source[WORDS];

static size_t step_of(enum carrier carrier) {
    return carrier == STAGED ? WORDS / 4 : carrier == STRIDED || carrier == BATCHED ? 3 : 1;
}

static void send(shmem_ctx_t ctx, enum carrier carrier, long *data, uint64_t *flag, uint64_t round,
                 int pe) {
    for (long i = 0; i < WORDS; i++) source[i] = (long)round * WORDS + i;
    if (carrier == SIGNALLED) {
        shmem_put_signal_nbi(ctx, data, source, WORDS, flag, round, SHMEM_SIGNAL_SET, pe);
        return;
    }
    if (carrier == BATCHED) shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    if (carrier == LARGE)
        shmem_put_nbi(ctx, data, source, WORDS, pe);
    else if (carrier == STRIDED)
        shmem_iput(ctx, data, source, 3, 3, WORDS / 3, pe);
    else
        for (size_t i = 0; i < WORDS; i += step_of(carrier)) shmem_p(ctx, &data[i], source[i], pe);
    shmem_ctx_fence(ctx);
    shmem_signal_set(ctx, flag, round, pe);
    shmem_ctx_session_stop(ctx);
}

static void order(shmem_ctx_t ctx, struct segment *data, struct segment *flags) {
    int me = shmem_my_pe(), npes = shmem_n_pes();
    for (enum carrier carrier = 0; carrier < CARRIERS; carrier++) {
        uint64_t round = carrier + 1;
        send(ctx, carrier, data->data, &flags->flag, round, (me + 1) % npes);
        shmem_signal_wait_until(&flags->flag, SHMEM_CMP_EQ, round);
        for (size_t i = 0; i < WORDS; i += step_of(carrier))
            EXPECT_EQ(data->data[i], round * WORDS + i);
        shmem_ctx_quiet(ctx);
        shmem_sync_all();
    }
    for (int i = 0; i < 4; i++) {
        shmem_set_lock(&flags->lock);
        shmem_p(&data->counter, shmem_g(&data->counter, npes - 1) + 1, npes - 1);
        shmem_clear_lock(&flags->lock);
    }
    shmem_barrier_all();
    EXPECT_EQ(shmem_g(&data->counter, npes - 1), 4 * npes);
}

int main(void) {
    shmem_init();
    struct segment *heap = shmem_calloc(1, sizeof *heap);
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
    order(ctx, heap, &global);
    order(ctx, &global, heap);
    shmem_finalize();
}
