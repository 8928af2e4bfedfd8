/* The standard's rules of ordering and completion, one small program for each, over every pair of
 * writes. The arguments name the rules to check. PE 0 writes to each other PE in turn, and a third
 * PE, if there is one, is the witness. Segments, contexts and sessions vary from round to round. */
#include "seeded.h"
#include "writes.h"

#include <pshmem.h>
#include <string.h>
#include <unistd.h>

enum { ORIGIN = 0, LATE_US = 20000 };

static struct cell global[2], *heap;
static struct buffers buffers[2];
static uint64_t copy[LARGE_WORDS];
static int me, target, witness;
static shmem_ctx_t contexts[2];

static struct {
    const char *rule;
    enum write first_write, second_write;
    struct cell *first, *second;
    shmem_ctx_t ctx;
    uint64_t value;
} now;

/* Uses the routines' profiling names, so that a mutant breaks the rule under test and nothing else.
 */
static void begin_round(enum write first, enum write second) {
    static uint64_t seed, rounds;
    shmem_ctx_session_stop(now.ctx);
    pshmem_ctx_quiet(now.ctx);
    pshmem_barrier_all();
    now.first_write = first;
    now.second_write = second;
    now.first = draw_below(&seed, 2) ? &heap[0] : &global[0];
    now.second = draw_below(&seed, 2) ? &heap[1] : &global[1];
    now.ctx = contexts[draw_below(&seed, 2)];
    now.value = rounds += 2;
    now.first->words[0] = now.first->signal = now.second->words[0] = now.second->signal = 0;
    pshmem_barrier_all();
    if (draw_below(&seed, 4) == 0)
        shmem_ctx_session_start(now.ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
}

static void expect_value(uint64_t actual, uint64_t expected) {
    if (actual != expected)
        fprintf(stderr, "rule %s is broken: %s, then %s, to PE %d\n", now.rule,
                write_names[now.first_write], write_names[now.second_write], target);
    EXPECT_EQ(actual, expected);
}

static void expect_written(const uint64_t *words, enum write write, uint64_t value) {
    for (size_t i = words_of(write); i-- > 0;) expect_value(words[i * stride_of(write)], value);
}

static void write_first(void) {
    write_cell(now.ctx, now.first_write, now.first, 0, now.value, target, &buffers[0]);
}

static void write_second(int pe) {
    write_cell(now.ctx, now.second_write, now.second, 0, now.value, pe, &buffers[1]);
}

static void await_second(void) { shmem_wait_until(now.second->words, SHMEM_CMP_EQ, now.value); }

static void expect_first_here(void) {
    expect_value(now.first->signal, has_signal(now.first_write));
    expect_written(now.first->words, now.first_write, now.value);
}

static void expect_first_at_target(void) {
    expect_value(shmem_g(&now.first->signal, target), has_signal(now.first_write));
    shmem_get(copy, now.first->words, words_of(now.first_write) * stride_of(now.first_write),
              target);
    expect_written(copy, now.first_write, now.value);
}

static void fence_orders_delivery(void) {
    if (me == ORIGIN) {
        write_first();
        shmem_ctx_fence(now.ctx);
        write_second(target);
    } else if (me == target) {
        await_second();
        expect_first_here();
    }
}

static void fence_orders_overwriting(void) {
    if (me == ORIGIN) {
        write_first();
        shmem_ctx_fence(now.ctx);
        write_cell(now.ctx, now.second_write, now.first, now.value, now.value + 1, target,
                   &buffers[1]);
        shmem_ctx_quiet(now.ctx);
        if (now.second_write == FETCH_ADD_NBI) expect_value(buffers[1].fetched, now.value);
    }
    shmem_barrier_all();
    if (me == target) expect_written(now.first->words, now.second_write, now.value + 1);
}

static void fence_orders_a_fetch(void) {
    if (me != ORIGIN) return;
    uint64_t *last =
        &now.first->words[(words_of(now.first_write) - 1) * stride_of(now.first_write)];
    write_first();
    shmem_ctx_fence(now.ctx);
    expect_value(shmem_atomic_fetch(now.ctx, last, target), now.value);
}

static void signal_follows_its_data(void) {
    if (!has_signal(now.first_write)) return;
    if (me == ORIGIN) write_first();
    if (me != target) return;
    shmem_signal_wait_until(&now.first->signal, SHMEM_CMP_EQ, 1);
    expect_first_here();
}

/* The origin tells the witness by way of another context, which nothing orders with the first. */
static void completes(void (*complete)(void)) {
    if (me == ORIGIN) {
        buffers[0].fetched = 1;
        write_first();
        complete();
        if (now.first_write == FETCH_ADD_NBI) expect_value(buffers[0].fetched, 0);
        memset(buffers[0].source, 0, sizeof buffers[0].source);
        shmem_atomic_set(contexts[now.ctx == contexts[0]], now.second->words, now.value, witness);
        pshmem_ctx_quiet(contexts[now.ctx == contexts[0]]);
    }
    if (me == witness) {
        await_second();
        expect_first_at_target();
    }
}

static void quiet(void) { shmem_ctx_quiet(now.ctx); }

static void pe_quiet(void) { shmem_ctx_pe_quiet(now.ctx, &target, 1); }

static void quiet_completes(void) { completes(quiet); }

static void pe_quiet_completes(void) { completes(pe_quiet); }

static void quiet_completes_gets(void) {
    for (size_t i = 0; i < LARGE_WORDS; i++) now.first->words[i] = now.value + (me != target);
    shmem_barrier_all();
    if (me != ORIGIN) return;
    shmem_get_nbi(now.ctx, copy, now.first->words,
                  words_of(now.first_write) * stride_of(now.first_write), target);
    (now.value % 4 ? quiet : pe_quiet)();
    expect_written(copy, now.first_write, now.value);
}

static void a_get_ends_before_a_write(void) {
    if (me != ORIGIN) return;
    shmem_get(now.ctx, copy, now.first->words, words_of(now.first_write), target);
    write_first();
    expect_value(copy[0], 0);
}

static void quiet_completes_stores(void) {
    if (me == ORIGIN) {
        now.first->words[0] = now.value;
        shmem_ctx_quiet(now.ctx);
        write_second(target);
    } else if (me == target) {
        await_second();
        expect_value(shmem_g(now.first->words, ORIGIN), now.value);
    }
}

static void destroying_completes(void) {
    if (me == ORIGIN) {
        shmem_ctx_t ctx;
        EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
        write_cell(ctx, now.first_write, now.first, 0, now.value, target, &buffers[0]);
        shmem_ctx_destroy(ctx);
    }
    shmem_sync_all();
    if (me == witness) expect_first_at_target();
}

/* Some rounds start late, so that a barrier or a lock that did not wait would be seen. */
static void be_late(void) {
    if (now.first_write % 4 == 0) usleep(LATE_US);
}

static void barrier_waits_and_completes(void) {
    if (me == ORIGIN) {
        be_late();
        write_cell(SHMEM_CTX_DEFAULT, now.first_write, now.first, 0, now.value, target, buffers);
    }
    shmem_barrier_all();
    if (me == target) expect_first_here();
    if (me == witness) expect_first_at_target();
}

static void lock_excludes_and_completes(void) {
    static long lock;
    if (me == ORIGIN) shmem_set_lock(&lock);
    shmem_barrier_all();
    if (me == ORIGIN) {
        be_late();
        write_cell(SHMEM_CTX_DEFAULT, now.first_write, now.first, 0, now.value, target, buffers);
        shmem_clear_lock(&lock);
    } else {
        if (now.first_write % 8 < 4)
            shmem_set_lock(&lock);
        else
            while (shmem_test_lock(&lock)) continue;
        expect_first_at_target();
        shmem_clear_lock(&lock);
    }
}

static const struct rule {
    const char *group, *name;
    void (*check)(void);
    bool has_pairs;
} rules[] = {
    {"fence", "fence-delivery", fence_orders_delivery, true},
    {"fence", "fence-overwriting", fence_orders_overwriting, true},
    {"fence", "fence-fetch", fence_orders_a_fetch, false},
    {"fence", "signal", signal_follows_its_data, false},
    {"quiet", "quiet", quiet_completes, false},
    {"quiet", "pe-quiet", pe_quiet_completes, false},
    {"quiet", "quiet-gets", quiet_completes_gets, false},
    {"quiet", "quiet-stores", quiet_completes_stores, false},
    {"quiet", "blocking-get", a_get_ends_before_a_write, false},
    {"quiet", "destroy", destroying_completes, false},
    {"barrier", "barrier", barrier_waits_and_completes, false},
    {"lock", "lock", lock_excludes_and_completes, false},
};

static void check(const struct rule *rule) {
    now.rule = rule->name;
    for (target = 1; target < shmem_n_pes(); target++) {
        witness = shmem_n_pes() > 2 ? 1 + target % (shmem_n_pes() - 1) : target;
        for (enum write first = 0; first < WRITES; first++)
            for (enum write second = 0; second < (rule->has_pairs ? WRITES : 1); second++) {
                begin_round(first, rule->has_pairs ? second : first);
                rule->check();
            }
    }
}

int main(int argc, char **argv) {
    shmem_init();
    me = shmem_my_pe();
    heap = shmem_calloc(2, sizeof *heap);
    now.ctx = contexts[0] = SHMEM_CTX_DEFAULT;
    EXPECT_EQ(shmem_ctx_create(0, &contexts[1]), 0);
    for (int i = 1; i < argc; i++)
        for (const struct rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++)
            if (strcmp(argv[i], rule->group) == 0) check(rule);
    EXPECT(now.rule);
    begin_round(P, P);
    shmem_finalize();
}
