/* Usage: scattered_order THREADS STEPS. Every thread of every PE scatters small operations over all
 * PEs, so that its records for one PE pass through changing receivers. Each thread has a slot of
 * its own on every PE, and so knows what each operation must find there. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PES = 16, MOST_THREADS = 4, TEXT = 40, PENDING = 64 };

struct slot {
    long word, data, flag, total;
    uint64_t signal;
    int half;
    short quarter;
    char text[TEXT];
};

static struct slot global_slots[MOST_PES * MOST_THREADS], *heap_slots;
static struct slot models[MOST_THREADS][2][MOST_PES];
static long steps, everyones;

struct sender {
    shmem_ctx_t ctx;
    unsigned seed;
    int pending;
    long fetched[PENDING], expected[PENDING];
};

static void quiet(struct sender *s) {
    shmem_ctx_quiet(s->ctx);
    for (; s->pending > 0; s->pending--)
        EXPECT_EQ(s->fetched[s->pending - 1], s->expected[s->pending - 1]);
}

/* An add and an exclusive or give another result in the other order. */
static void update(struct sender *s, struct slot *slot, struct slot *model, int pe) {
    long value = rand_r(&s->seed);
    switch (value % 8) {
    case 0: shmem_p(s->ctx, &slot->half, model->half = (int)value, pe); break;
    case 1: shmem_p(s->ctx, &slot->quarter, model->quarter = (short)value, pe); break;
    case 2:
        memset(model->text, (char)value, TEXT - 3);
        shmem_ctx_putmem(s->ctx, slot->text, model->text, TEXT - 3, pe);
        break;
    case 3:
    case 4:
        shmem_atomic_xor(s->ctx, (int64_t *)&slot->word, value, pe);
        model->word ^= value;
        break;
    default: shmem_atomic_add(s->ctx, &slot->word, value, pe); model->word += value;
    }
    if (value % 8 <= 2) shmem_ctx_fence(s->ctx);
}

static void observe(struct sender *s, struct slot *slot, struct slot *model, int pe) {
    long value;
    switch (rand_r(&s->seed) % 8) {
    case 0: EXPECT_EQ(shmem_atomic_fetch(s->ctx, &slot->word, pe), model->word); break;
    case 1:
        shmem_ctx_pe_quiet(s->ctx, &pe, 1); /* another context must now see the same */
        shmem_ctx_t other = SHMEM_CTX_INVALID;
        EXPECT_EQ(shmem_ctx_create(0, &other), 0);
        EXPECT_EQ(shmem_atomic_fetch(other, &slot->word, pe), model->word);
        shmem_ctx_destroy(other);
        break;
    case 2:
        shmem_p(s->ctx, &slot->data, value = ++model->data, pe);
        shmem_ctx_fence(s->ctx);
        shmem_atomic_set(s->ctx, &slot->flag, model->flag = value, pe);
        shmem_ctx_fence(s->ctx);
        break;
    case 3:
        model->total++;
        shmem_put_signal(s->ctx, &slot->total, &model->total, 1, &slot->signal, 1, SHMEM_SIGNAL_ADD,
                         pe);
        model->signal++;
        shmem_ctx_fence(s->ctx);
        break;
    default:
        if (s->pending == PENDING) quiet(s);
        s->expected[s->pending] = model->word;
        shmem_atomic_fetch_nbi(s->ctx, &s->fetched[s->pending++], &slot->word, pe);
    }
}

/* A flag or a signal never arrives before its data. */
static void check_arrivals(struct slot *slot) {
    long flag = shmem_atomic_fetch(&slot->flag, shmem_my_pe());
    EXPECT(shmem_g(&slot->data, shmem_my_pe()) >= flag);
    long signals = (long)shmem_signal_fetch(&slot->signal);
    EXPECT(shmem_g(&slot->total, shmem_my_pe()) >= signals);
}

static void *scatter(void *argument) {
    int thread = (int)(intptr_t)argument, me = shmem_my_pe(), pes = shmem_n_pes();
    struct sender s = {SHMEM_CTX_DEFAULT, .seed = (unsigned)(me * MOST_THREADS + thread)};
    if (thread >= 2) EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &s.ctx), 0);
    struct slot *slots[] = {heap_slots, global_slots}, found[2][MOST_PES];
    for (long step = 0; step < steps; step++) {
        int pe = rand_r(&s.seed) % pes, side = rand_r(&s.seed) % 2, choice = rand_r(&s.seed) % 1000;
        struct slot *slot = &slots[side][me * MOST_THREADS + thread];
        shmem_atomic_inc(s.ctx, &everyones, pe);
        (choice < 15 ? observe : update)(&s, slot, &models[thread][side][pe], pe);
        if (choice == 15) check_arrivals(&slots[side][pe * MOST_THREADS + thread]);
        if (choice == 16) usleep(300);
    }
    quiet(&s);
    long words[2][MOST_PES];
    for (int i = 0; i < 2 * pes; i++) {
        struct slot *slot = &slots[i % 2][me * MOST_THREADS + thread];
        shmem_get_nbi(s.ctx, &words[i % 2][i / 2], &slot->word, 1, i / 2);
        shmem_ctx_getmem_nbi(s.ctx, &found[i % 2][i / 2], slot, sizeof *slot, i / 2);
    }
    quiet(&s);
    for (int i = 0; i < 2 * pes; i++) {
        const struct slot *got = &found[i % 2][i / 2], *model = &models[thread][i % 2][i / 2];
        EXPECT_EQ(words[i % 2][i / 2], model->word);
        EXPECT_EQ(memcmp((const char *)got, (const char *)model, sizeof *got), 0);
    }
    if (thread >= 2) shmem_ctx_destroy(s.ctx);
    return NULL;
}

int main(int argc, char **argv) {
    int level, threads = (int)strtol(argv[1], NULL, 10);
    steps = strtol(argv[argc - 1], NULL, 10);
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    EXPECT(shmem_n_pes() <= MOST_PES && threads <= MOST_THREADS);
    heap_slots = shmem_calloc(1, sizeof global_slots);
    pthread_t ids[MOST_THREADS];
    for (intptr_t i = 0; i < threads; i++)
        EXPECT_EQ(pthread_create(&ids[i], NULL, scatter, (void *)i), 0);
    for (int i = 0; i < threads; i++) pthread_join(ids[i], NULL);
    shmem_barrier_all();
    long sum;
    static long total;
    shmem_sum_reduce(SHMEM_TEAM_WORLD, &total, &everyones, 1);
    sum = steps * threads * shmem_n_pes();
    EXPECT_EQ(total, sum);
    shmem_finalize();
    return 0;
}
