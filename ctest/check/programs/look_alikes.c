/* Model-written. Right code that looks like the slips of slips.c, and must get no warning. */
#include "expect.h"

#include <complex.h>
#include <shmem.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int me, right, pes;

static void bits_through_another_type(void) {
    static double sent[4] = {1, 2, 3, 4}, received[4], total;
    static struct {
        int kind;
        float value;
    } message, posted = {1, 2};
    static double complex wave = 1 + 2 * I, waves;
    static unsigned mask;
    shmem_long_put((long *)received, (long *)sent, 4, right);
    shmem_long_put((long *)&message, (long *)&posted, 1, right);
    shmem_int_p((int *)&mask, 1, right);
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, (double *)&waves, (double *)&wave, 2);
    long seen = shmem_long_atomic_fetch((long *)&total, 0);
    shmem_long_atomic_compare_swap((long *)&total, seen, 0, 0);
    shmem_barrier_all();
    EXPECT(received[3] == 4 && message.value == 2 && mask == 1 && cimag(waves) == 2 * pes);
}

static void one_block_of_several_types(void) {
    double *values = shmem_calloc(1, 4 * sizeof(double) + 3 * sizeof(int));
    int *indices = (int *)(values + 4), mine[3] = {1, 2, 3};
    struct header {
        long length;
        float samples[];
    } *packet = shmem_calloc(1, sizeof *packet + 4 * sizeof(float));
    static long arena[8];
    float *carved = (float *)&arena[2];
    shmem_int_put(indices, mine, 3, right);
    shmem_float_p(&packet->samples[2], 1, right);
    shmem_float_p(carved, 1, right);
    shmem_barrier_all();
    EXPECT(indices[2] == 3 && packet->samples[2] == 1 && *carved == 1);
    shmem_free(packet);
    shmem_free(values);
}

static void scratch_for_each_type_in_turn(void) {
    void *scratch = shmem_calloc(1, 8);
    shmem_int_p(scratch, 1, right);
    shmem_barrier_all();
    memcpy(scratch, &(double){2}, sizeof(double));
    shmem_barrier_all();
    EXPECT(shmem_double_g(scratch, right) == 2);
    shmem_free(scratch);
}

static void send(void *to, const void *from, size_t length) {
    shmem_putmem(to, from, length, right);
}

static void counts_that_equal_a_length(void) {
    static int a[4], b[4], c[4], d[4], sent[4] = {1, 2, 3, 4};
    static double row[16], first_two[16] = {1, 2};
    static char packed[3];
    size_t one = sizeof(int);
    shmem_putmem(a, sent, sizeof(int), right);
    shmem_putmem(b, sent, one, right);
    send(c, sent, sizeof *sent);
    shmem_putmem(d, &me, 4, right);
    shmem_putmem(row, first_two, 2 * sizeof *row, right);
    shmem_putmem(packed, sent, 3, right);
    shmem_barrier_all();
    EXPECT(a[0] == 1 && b[0] == 1 && c[0] == 1 && row[1] == 2);
}

static void send_in_pieces(void *dest, const void *source, size_t length, size_t piece) {
    unsigned char *out = dest;
    const unsigned char *in = source;
    for (size_t done = 0; done < length; done += piece)
        shmem_putmem(out + done, in + done, piece, right);
}

static void pieces_of_any_length(void) {
    static long whole[30] = {[29] = 7}, by_casts[30], by_helper[30], by_halves[30], by_words[30];
    static float frame[30];
    for (size_t at = 0; at < sizeof whole; at += 30)
        shmem_putmem((char *)by_casts + at, (char *)whole + at, 30, right);
    send_in_pieces(by_helper, whole, 240, 12);
    shmem_putmem(by_halves, whole, 20, right);
    shmem_putmem((uint8_t *)by_halves + 20, (uint8_t *)whole + 20, 220, right);
    for (size_t at = 0; at < sizeof whole; at += sizeof(int))
        shmem_getmem((char *)by_words + at, (char *)whole + at, sizeof(int), right);
    shmem_putmem((char *)frame + 8, &whole[29], 8, right);
    shmem_barrier_all();
    EXPECT(by_casts[29] == 7 && by_helper[29] == 7 && by_halves[29] == 7 && by_words[29] == 7);
}

static void bits_in_unsigned_words(void) {
    static double number = 1, slot;
    static uint64_t image;
    shmem_putmem(&image, &number, sizeof number, right);
    uint64_t bits = shmem_uint64_g((uint64_t *)&number, right);
    shmem_uint64_atomic_set((uint64_t *)&slot, bits, right);
    shmem_int64_wait_until((int64_t *)&slot, SHMEM_CMP_NE, 0);
    shmem_barrier_all();
    EXPECT(image == bits && slot == 1);
}

static void zeros_that_are_data(void) {
    static int tallies[4], theirs[4], nothing[4], marked[4] = {-1, -1, -1, -1};
    tallies[1] = me == 1;
    shmem_barrier_all();
    for (int pe = 1; pe < pes; pe++) shmem_int_get(theirs, tallies, 4, pe);
    shmem_int_get(marked, nothing, 4, right);
    EXPECT(!theirs[1] && !marked[1]);
}

static void blank_data_on_purpose(void) {
    static int zeros[4], counts[4] = {1, 2, 3, 4};
    int *from = shmem_malloc(64), *to = shmem_malloc(64);
    shmem_int_put(counts, zeros, 4, right);
    shmem_int_put(to, from, 16, right);
    shmem_barrier_all();
    EXPECT_EQ(counts[3], 0);
    shmem_free(to);
    shmem_free(from);
}

static void world_numbers_beside_teams(void) {
    static int owner, reports;
    owner = me;
    shmem_team_t row, column;
    shmem_team_split_2d(SHMEM_TEAM_WORLD, 2, NULL, 0, &row, NULL, 0, &column);
    shmem_barrier_all();
    int x = shmem_team_my_pe(row), y = shmem_team_my_pe(column);
    int above = (1 - y) * 2 + x, beside = me - x + (1 - x);
    EXPECT_EQ(shmem_int_g(&owner, above), (me + 2) % 4);
    EXPECT_EQ(shmem_int_g(&owner, beside), me ^ 1);
    if (x == 0) shmem_int_atomic_inc(&reports, 0);
    shmem_ctx_t context;
    EXPECT_EQ(shmem_team_create_ctx(row, 0, &context), 0);
    EXPECT_EQ(shmem_ctx_int_g(context, &owner, 1 - x), me ^ 1);
    shmem_ctx_destroy(context);
    shmem_barrier_all();
    shmem_team_destroy(row);
    shmem_team_destroy(column);
}

static void a_name_for_each_role(void) {
    int *results = NULL, *outbox = NULL;
    if (me == 0)
        results = shmem_calloc(1, sizeof *results);
    else
        outbox = shmem_calloc(1, sizeof *outbox);
    int *spare = shmem_calloc(1, sizeof *spare);
    shmem_free(spare);
    shmem_free(me ? outbox : results);
}

static void sync_arrays_in_turn(void) {
    static long sync[2][SHMEM_REDUCE_SYNC_SIZE], barrier[SHMEM_BARRIER_SYNC_SIZE];
    static int work[2][SHMEM_REDUCE_MIN_WRKDATA_SIZE], one = 1, sums[4];
    for (int i = 0; i < 4; i++)
        shmem_int_sum_to_all(&sums[i], &one, 1, 0, 0, pes, work[i % 2], sync[i % 2]);
    for (int i = 0; i < 2; i++) shmem_barrier(0, 0, pes, barrier);
    EXPECT_EQ(sums[3], pes);
}

static void fetch_and_set_in_turn(void) {
    static int turn, guarded, found, own;
    static long lock;
    int seen;
    while ((seen = shmem_int_atomic_fetch(&turn, 0)) != me) continue;
    shmem_int_atomic_set(&turn, seen + 1, 0);
    shmem_set_lock(&lock);
    shmem_int_atomic_set(&guarded, shmem_int_atomic_fetch(&guarded, 0) + 1, 0);
    shmem_clear_lock(&lock);
    shmem_int_atomic_set(&own, shmem_int_atomic_fetch(&own, right) + 1, right);
    shmem_barrier_all();
    if (!shmem_int_atomic_fetch(&found, 0)) shmem_int_atomic_set(&found, 1, 0);
    shmem_barrier_all();
    EXPECT(me || (turn == pes && guarded == pes && found));
}

static void pointer_that_is_not_used(void) {
    static struct { int length, *items; } list = {3, &me}, copy;
    shmem_getmem(&copy, &list, sizeof copy, right);
    EXPECT_EQ(copy.length, 3);
}

int main(void) {
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    right = (me + 1) % pes;
    bits_through_another_type();
    one_block_of_several_types();
    scratch_for_each_type_in_turn();
    counts_that_equal_a_length();
    pieces_of_any_length();
    bits_in_unsigned_words();
    zeros_that_are_data();
    blank_data_on_purpose();
    world_numbers_beside_teams();
    a_name_for_each_role();
    sync_arrays_in_turn();
    fetch_and_set_in_turn();
    pointer_that_is_not_used();
    shmem_finalize();
    return 0;
}
