/* Correct programs that a checker could take for wrong, and that chaos must not break. The argument
 * is the number of rounds. */
#include "expect.h"

#include <shmem.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_PES = 8, SLOTS = 4, THREADS = 3 };

static int me, pes, left, right;
static long rounds;

/* No barrier and no quiet, so enough rounds make the checker forget. */
static void ring_with_credits(void) {
    static long slots[SLOTS];
    static uint64_t filled, emptied;
    for (long i = 0; i < rounds; i++) {
        if (i >= SLOTS) shmem_signal_wait_until(&emptied, SHMEM_CMP_GE, i - SLOTS + 1);
        shmem_long_put_signal(&slots[i % SLOTS], &i, 1, &filled, 1, SHMEM_SIGNAL_ADD, right);
        shmem_fence();
        shmem_signal_wait_until(&filled, SHMEM_CMP_GE, i + 1);
        EXPECT_EQ(slots[i % SLOTS], i);
        shmem_signal_add(&emptied, 1, left);
    }
}

static void plain_puts_as_flags(void) {
    static long data;
    static short flag, answer;
    for (short i = 1; i <= 50; i++) {
        shmem_long_p(&data, i, right);
        shmem_fence();
        shmem_short_p(&flag, i, right);
        shmem_short_wait_until(&flag, SHMEM_CMP_EQ, i);
        EXPECT_EQ(data, i);
        shmem_short_p(&answer, i, left);
        while (shmem_short_test(&answer, SHMEM_CMP_NE, i)) continue;
    }
}

static void many_signals_on_one_word(void) {
    static int parts[MOST_PES][16];
    static uint64_t arrived;
    for (int i = 0; i < 16; i++)
        shmem_int_put_signal(&parts[me][i], &i, 1, &arrived, 1, SHMEM_SIGNAL_ADD, 0);
    while (shmem_uint64_atomic_fetch(&arrived, 0) < 16 * (uint64_t)pes) continue;
    for (int pe = 0; pe < pes; pe++) EXPECT_EQ(shmem_int_g(&parts[pe][3], 0), 3);
}

static void home_made_lock(void) {
    static int owner;
    static long total;
    for (int i = 0; i < 10; i++) {
        while (shmem_int_atomic_compare_swap(&owner, 0, me + 1, 0)) continue;
        shmem_long_p(&total, shmem_long_g(&total, 0) + 1, 0);
        shmem_fence();
        shmem_int_atomic_set(&owner, 0, 0);
    }
    shmem_barrier_all();
    EXPECT_EQ(shmem_long_g(&total, 0), 10 * pes);
}

static void tested_lock(void) {
    static long lock, total;
    while (shmem_test_lock(&lock)) continue;
    shmem_long_p(&total, shmem_long_g(&total, pes - 1) + 1, pes - 1);
    shmem_clear_lock(&lock);
    shmem_sync_all();
    EXPECT_EQ(shmem_long_g(&total, pes - 1), pes);
}

static void last_to_arrive_reads_all(void) {
    static int parts[MOST_PES], arrived;
    shmem_int_p(&parts[me], me + 1, 0);
    shmem_fence();
    int ticket;
    shmem_int_atomic_fetch_inc_nbi(&ticket, &arrived, 0);
    shmem_quiet();
    for (int pe = 0; ticket == pes - 1 && pe < pes; pe++)
        EXPECT_EQ(shmem_int_g(&parts[pe], 0), pe + 1);
}

static void flag_is_relayed(void) {
    static int data, flag;
    if (me > 0) shmem_int_wait_until(&flag, SHMEM_CMP_NE, 0);
    if (me == 0) shmem_int_p(&data, 7, 1);
    shmem_fence();
    if (me < pes - 1) shmem_int_atomic_set(&flag, 1, right);
    if (me > 0) EXPECT_EQ(shmem_int_g(&data, 1), 7);
}

static void neighbouring_bytes(void) {
    static char bytes[MOST_PES];
    for (int pe = 0; pe < pes; pe++)
        if (pe != me) shmem_char_p(&bytes[me], (char)(me + 1), pe);
    bytes[me] = (char)(me + 1);
    shmem_barrier_all();
    for (int pe = 0; pe < pes; pe++) EXPECT_EQ(bytes[pe], pe + 1);
}

static void harmless_repeats(void) {
    static long parts[MOST_PES], copy;
    parts[me] = me;
    for (int i = 0; i < 3; i++)
        for (int pe = 0; pe < pes; pe++) shmem_long_put(&parts[me], &parts[me], 1, pe);
    shmem_barrier_all();
    for (int i = 0; i < 3; i++) shmem_long_get_nbi(&copy, &parts[left], 1, right);
    shmem_quiet();
    EXPECT_EQ(copy, left);
}

static void collectives_back_to_back(void) {
    static long value, sum, all[MOST_PES];
    for (int root = 0; root < pes; root++) {
        value = me == root ? 5 : 0;
        shmem_long_broadcast(SHMEM_TEAM_WORLD, &value, &value, 1, root);
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &value, 1);
        shmem_long_collect(SHMEM_TEAM_WORLD, all, &sum, me % 2);
        EXPECT_EQ(all[0], 5 * pes);
    }
}

static void destruction_completes(void) {
    static int data[2];
    shmem_team_t team;
    shmem_ctx_t contexts[2];
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0, &team), 0);
    for (int i = 0; i < 2; i++) {
        EXPECT_EQ(shmem_team_create_ctx(team, 0, &contexts[i]), 0);
        shmem_ctx_int_p(contexts[i], &data[i], 7, right);
    }
    shmem_ctx_destroy(contexts[0]);
    shmem_sync_all();
    EXPECT_EQ(data[0], 7);
    shmem_team_destroy(team);
    shmem_sync_all();
    EXPECT_EQ(data[1], 7);
}

static void threads_share_the_work(void) {
    static long sent[THREADS], received[THREADS];
#pragma omp parallel num_threads(THREADS)
    for (long step = 1; step <= 3; step++) {
#pragma omp for
        for (int i = 0; i < THREADS; i++) {
            sent[i] = step;
            shmem_long_put_nbi(&received[i], &sent[i], 1, right);
        }
#pragma omp single
        shmem_barrier_all();
#pragma omp for
        for (int i = 0; i < THREADS; i++) EXPECT_EQ(received[i], step);
#pragma omp single
        shmem_sync_all();
    }
}

static void heap_is_used_again(void) {
    for (int i = 1; i <= 40; i++) {
        char *block = shmem_malloc(i * 3);
        memset(block, i, i * 3);
        block = shmem_realloc(block, i * 50);
        EXPECT_EQ(shmem_char_g(&block[i * 3 - 1], right), i);
        block[i * 50 - 1] = 1;
        shmem_free(block);
    }
}

/* These two come last, since the checker sees less once shmem_ptr or C11 atomics are in play. */
static void flag_through_pointer(void) {
    long *words = shmem_calloc(2, sizeof *words);
    volatile long *flag = shmem_ptr(&words[1], right);
    if (!flag) return;
    shmem_long_p(&words[0], 7, right);
    shmem_fence();
    *flag = 1;
    shmem_long_wait_until(&words[1], SHMEM_CMP_EQ, 1);
    EXPECT_EQ(shmem_long_g(&words[0], me), 7);
}

static void c11_atomics_through_pointer(void) {
    static long data;
    atomic_int *flag = shmem_calloc(1, sizeof *flag), *there = shmem_ptr(flag, right);
    if (!there) return;
    shmem_long_p(&data, 7, right);
    shmem_quiet();
    atomic_store(there, 1);
    while (!atomic_load(flag)) continue;
    EXPECT_EQ(shmem_long_g(&data, me), 7);
}

int main(int argc, char **argv) {
    static void (*const patterns[])(void) = {
        ring_with_credits,        plain_puts_as_flags,   many_signals_on_one_word,
        home_made_lock,           tested_lock,           last_to_arrive_reads_all,
        flag_is_relayed,          neighbouring_bytes,    harmless_repeats,
        collectives_back_to_back, destruction_completes, threads_share_the_work,
        heap_is_used_again,       flag_through_pointer,  c11_atomics_through_pointer};
    EXPECT_EQ(argc, 2);
    rounds = strtol(argv[1], NULL, 10);
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    me = shmem_my_pe();
    pes = shmem_n_pes();
    EXPECT(pes >= 2 && pes <= MOST_PES);
    left = (me + pes - 1) % pes;
    right = (me + 1) % pes;
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        patterns[i]();
        shmem_barrier_all();
    }
    shmem_finalize();
    return 0;
}
