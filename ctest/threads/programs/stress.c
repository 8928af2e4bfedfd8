/* Threads use all kinds of remote access at once, on each kind of context, in the heap and in
 * globals. argv[1] is the number of rounds. */
#include "crew.h"

enum { THREADS = 4, WORDS = 600, SCATTERED = 16 };

struct region {
    long blocks[THREADS][WORDS], letters[THREADS][2];
    uint64_t signals[THREADS];
    long acknowledged[THREADS];
    long added, swapped, tickets;
};

static struct region globals, *region;
static long rounds;
static atomic_long ticket_sum;
static enum { DEFAULT, COMMON, SERIALIZED, PRIVATE, NOSTORE, KINDS } kind;
static shmem_ctx_t common;

static void transfer(shmem_ctx_t context, int thread, long round) {
    long out[WORDS], back[WORDS] = {0}, *block = region->blocks[thread];
    size_t count = round % 2 ? WORDS : 1 + round % 7;
    for (size_t i = 0; i < WORDS; i++) out[i] = (round * THREADS + thread) * WORDS + (long)i + kind;
    (round % 4 < 2 ? shmem_ctx_long_put : shmem_ctx_long_put_nbi)(context, block, out, count, next);
    shmem_ctx_quiet(context);
    shmem_ctx_long_get_nbi(context, back, block, count, next);
    shmem_ctx_quiet(context);
    EXPECT_EQ(memcmp(back, out, count * sizeof(long)), 0);

    shmem_ctx_session_start(context, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    for (int i = 0; i < SCATTERED; i++) shmem_ctx_long_p(context, &block[3 * i], -out[i], next);
    shmem_ctx_session_stop(context);
    shmem_ctx_quiet(context);
    shmem_ctx_long_iget(context, back, block, 1, 3, SCATTERED, next);
    for (int i = 0; i < SCATTERED; i++) EXPECT_EQ(back[i], -out[i]);
}

static void update(shmem_ctx_t context) {
    long ticket = -1;
    shmem_ctx_long_atomic_fetch_inc_nbi(context, &ticket, &region->tickets, 0);
    shmem_ctx_long_atomic_add(context, &region->added, 3, 0);
    for (long seen = 0, guess = -1; seen != guess;) {
        guess = seen;
        seen =
            shmem_ctx_long_atomic_compare_swap(context, &region->swapped, guess, guess + 1, next);
    }
    shmem_ctx_quiet(context);
    ticket_sum += ticket;
}

static void signal_next(shmem_ctx_t context, int thread, long round) {
    long letter[2] = {round, me};
    shmem_ctx_long_put_signal(context, region->letters[thread], letter, 2, &region->signals[thread],
                              1, SHMEM_SIGNAL_ADD, next);
    shmem_signal_wait_until(&region->signals[thread], SHMEM_CMP_EQ, round);
    EXPECT_EQ(region->letters[thread][0], round);
    EXPECT_EQ(region->letters[thread][1], previous);
    shmem_ctx_long_atomic_set(context, &region->acknowledged[thread], round, previous);
    shmem_long_wait_until(&region->acknowledged[thread], SHMEM_CMP_EQ, round);
}

static void work(int thread) {
    static const long options[] = {[SERIALIZED] = SHMEM_CTX_SERIALIZED,
                                   [PRIVATE] = SHMEM_CTX_PRIVATE,
                                   [NOSTORE] = SHMEM_CTX_PRIVATE | SHMEM_CTX_NOSTORE};
    shmem_ctx_t context = kind == DEFAULT  ? SHMEM_CTX_DEFAULT
                          : kind == COMMON ? common
                                           : new_context(options[kind]);
    for (long round = 1; round <= rounds; round++) {
        transfer(context, thread, round);
        update(context);
        signal_next(context, thread, round);
    }
    shmem_ctx_quiet(context);
    if (kind > COMMON) shmem_ctx_destroy(context);
}

static void stress(struct region *memory) {
    static long my_tickets, all_tickets;
    region = memory;
    memset(region, 0, sizeof *region);
    ticket_sum = 0;
    shmem_barrier_all();
    run_crew(THREADS, work);
    my_tickets = ticket_sum;
    shmem_barrier_all();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &all_tickets, &my_tickets, 1);
    long total = pes * THREADS * rounds;
    EXPECT_EQ(all_tickets, total * (total - 1) / 2);
    EXPECT_EQ(region->added, me == 0 ? 3 * total : 0);
    EXPECT_EQ(region->swapped, THREADS * rounds);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    rounds = atol(argv[1]);
    start_pe(SHMEM_THREAD_MULTIPLE);
    struct region *heap = shmem_malloc(sizeof *heap);
    common = new_context(0);
    for (kind = 0; kind < KINDS; kind++) {
        stress(heap);
        stress(&globals);
    }
    shmem_finalize();
    return 0;
}
