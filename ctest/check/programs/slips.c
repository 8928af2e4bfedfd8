/* Model-written. Each slip is legal C and legal OpenSHMEM, and gives a wrong answer. A comment
 * "<-" marks its line, with words of its warning. With an argument the program does what each
 * warning advises, and checks the answers. */
#include "expect.h"

#include <shmem.h>
#include <stdbool.h>
#include <stdlib.h>

enum { N = 16 };

static bool fixed;
static int me, left, right, pes;

static void finish(bool is_right) {
    if (fixed) EXPECT(is_right);
    shmem_barrier_all();
}

static void sum_of_longs_as_ints(void) {
    static long counts[4] = {1, 2, 3, 4}, sums[4];
    shmem_team_t all = SHMEM_TEAM_WORLD;
    if (fixed)
        shmem_long_sum_reduce(all, sums, counts, 4);
    else
        shmem_int_sum_reduce(all, (int *)sums, (int *)counts, 4); // <- `sums[0]`, of type long
    finish(sums[3] == 4L * pes);
}

static void integer_into_a_block_of_reals(void) {
    double *weights = shmem_calloc(N, sizeof *weights);
    shmem_barrier_all();
    if (fixed)
        shmem_double_p(&weights[3], 7, right);
    else
        shmem_long_p((long *)&weights[3], 7, right); // <- `weights[3]`, of type double
    shmem_barrier_all();
    finish(weights[3] == 7);
    shmem_free(weights);
}

static void reals_into_a_local_of_another_size(void) {
    static float readings[4] = {1, 2, 3, 4};
    double wide[4] = {0};
    float narrow[4] = {0};
    if (fixed)
        shmem_float_get(narrow, readings, 4, right);
    else
        shmem_float_get((float *)wide, readings, 4, right); // <- dest is `wide[0]`, of type double
    finish(narrow[3] == 4);
}

static void atomic_on_a_member(void) {
    static struct {
        int hits;
        float score;
    } tally;
    if (fixed)
        shmem_int_atomic_add(&tally.hits, 1, right);
    else
        shmem_int_atomic_add((int *)&tally.score, 1, right); // <- `tally.score`, of type float
    shmem_barrier_all();
    finish(tally.hits == 1);
}

static void bytes_between_two_types(void) {
    static int narrow[4] = {1, 2, 3, 4};
    long *wide = calloc(4, sizeof *wide);
    int same[4] = {0};
    if (fixed)
        shmem_getmem(same, narrow, sizeof narrow, right);
    else
        shmem_getmem(wide, narrow, sizeof narrow, right); // <- converts nothing
    free(wide);
    finish(same[3] == 4);
}

static void two_types_in_an_untyped_block(void) {
    void *cell = shmem_calloc(1, 8);
    shmem_double_p(cell, 2, right);
    shmem_barrier_all();
    double value;
    if (fixed)
        value = shmem_double_g(cell, right);
    else
        value = (double)shmem_long_g(cell, right); // <- wrote 8-byte reals there
    finish(value == 2);
    shmem_free(cell);
}

static void elements_for_bytes_in_a_halo(int width) {
    double(*field)[width + 2] = shmem_calloc(3, sizeof *field);
    for (int j = 1; j <= width; j++) field[1][j] = j;
    shmem_barrier_all();
    if (fixed)
        shmem_putmem(&field[0][1], &field[1][1], width * sizeof(double), right);
    else
        shmem_putmem(&field[0][1], &field[1][1], width, right); // <- like a number of elements
    shmem_barrier_all();
    finish(field[0][width] == width);
    shmem_free(field);
}

static void records_for_bytes(void) {
    static struct body { double position, mass; } bodies[24] = {[23] = {1, 2}}, copies[24];
    if (fixed)
        shmem_broadcastmem(SHMEM_TEAM_WORLD, copies, bodies, 24 * sizeof *bodies, 0);
    else
        shmem_broadcastmem(SHMEM_TEAM_WORLD, copies, bodies, 24, 0); // <- `copies` has 16
    finish(copies[23].mass == 2);
}

static void one_byte_of_a_number(void) {
    static int level;
    int mine = 1000;
    if (fixed)
        shmem_int_put(&level, &mine, 1, right);
    else
        shmem_putmem(&level, &mine, 1, right); // <- after 1 of the 4 bytes of `level`
    shmem_barrier_all();
    finish(level == 1000);
}

static void words_of_the_wrong_size(void) {
    static long sync[SHMEM_BCAST_SYNC_SIZE];
    static double given[6] = {[5] = 5}, taken[6];
    if (fixed)
        shmem_broadcast64(taken, given, 6, 0, 0, 0, pes, sync);
    else
        shmem_broadcast32(taken, given, 6, 0, 0, 0, pes, sync); // <- moves only 24 bytes
    finish(!me || taken[5] == 5);
}

static void send_row(int *to, const int *row) {
    if (fixed)
        shmem_putmem(to, row, N * sizeof *row, right);
    else
        shmem_putmem(to, row, sizeof(row), right); // <- the size of the pointer `row`
}

static void size_of_a_pointer(void) {
    static int sent[N] = {[N - 1] = 9}, received[N];
    send_row(received, sent);
    shmem_barrier_all();
    finish(received[N - 1] == 9);
}

static void size_of_another_type(void) {
    static double sent[N] = {[N - 1] = 9}, received[N];
    if (fixed)
        shmem_putmem(received, sent, N * sizeof(double), right);
    else
        shmem_putmem(received, sent, N * sizeof(float), right); // <- uses sizeof(float)
    shmem_barrier_all();
    finish(received[N - 1] == 9);
}

static void swapped_blocks(void) {
    long *outbox = shmem_malloc(N * sizeof *outbox);
    long *inbox = shmem_malloc(N * sizeof *inbox);
    for (int i = 0; i < N; i++) outbox[i] = me + 1;
    shmem_barrier_all();
    if (fixed)
        shmem_long_put(inbox, outbox, N, right);
    else if (me == 0)
        shmem_long_put(outbox, inbox, N, right); // <- was never written, over `outbox`
    shmem_barrier_all();
    finish(fixed && inbox[0] == left + 1);
    shmem_free(inbox);
    shmem_free(outbox);
}

static void swapped_arrays(void) {
    static int own[4] = {1, 2, 3, 4}, theirs[4];
    if (fixed)
        shmem_int_get(theirs, own, 4, right);
    else
        shmem_int_get(own, theirs, 4, right); // <- `theirs`, which is all zeros, over `own`
    finish(theirs[3] == 4);
}

static void number_in_a_team(void) {
    static int owner;
    owner = me;
    shmem_team_t row, column;
    shmem_team_split_2d(SHMEM_TEAM_WORLD, 2, NULL, 0, &row, NULL, 0, &column);
    shmem_barrier_all();
    int place = shmem_team_my_pe(column);
    int below = (place + 1) % shmem_team_n_pes(column), found;
    if (fixed)
        found = shmem_int_g(&owner, shmem_team_translate_pe(column, below, SHMEM_TEAM_WORLD));
    else
        found = shmem_g(&owner, below); // <- `below`, which comes from shmem_team_my_pe
    finish(found == (me + 2) % pes);
    shmem_team_destroy(row);
    shmem_team_destroy(column);
}

static void blocks_in_another_order(void) {
    int *first, *second;
    if (fixed || me == 0) {
        first = shmem_calloc(1, sizeof *first);
        second = shmem_calloc(1, sizeof *second); // <- what this PE calls `first`
    } else {
        second = shmem_calloc(1, sizeof *second);
        shmem_fence(); /* keeps an optimizer from merging the branches */
        first = shmem_calloc(1, sizeof *first);
    }
    shmem_barrier_all();
    shmem_int_p(first, 1, right);
    shmem_barrier_all();
    finish(*first == 1 && *second == 0);
    shmem_free(me || fixed ? second : first);
    shmem_free(me || fixed ? first : second);
}

static void one_sync_array_for_two_calls(void) {
    static long sync[SHMEM_REDUCE_SYNC_SIZE];
    static int work[SHMEM_REDUCE_MIN_WRKDATA_SIZE], mine, least, most;
    mine = me;
    shmem_barrier_all();
    shmem_int_min_to_all(&least, &mine, 1, 0, 0, pes, work, sync);
    if (fixed) shmem_barrier_all();
    shmem_int_max_to_all(&most, &mine, 1, 0, 0, pes, work, sync); // <- may still be using
    finish(most - least == pes - 1);
}

/* Makes the PEs overlap in every run, by an atomic that the checker takes for no wait. */
static void meet(int *arrived, int count) {
    shmem_int_atomic_inc(arrived, 0);
    while (shmem_int_atomic_fetch_add(arrived, 0, 0) < count) continue;
}

static void fetch_and_then_set(void) {
    static int tickets, arrived;
    if (fixed) {
        shmem_int_atomic_fetch_add(&tickets, 1, 0);
    } else if (me < 2) {
        int ticket = shmem_int_atomic_fetch(&tickets, 0);
        meet(&arrived, 2);
        if (me == 1) meet(&arrived, 4);
        shmem_int_atomic_set(&tickets, ticket + 1, 0); // <- lost update: PE 0's copy of `tickets`
        shmem_quiet();
        if (me == 0) meet(&arrived, 4);
    }
    shmem_barrier_all();
    finish(me || tickets == pes);
}

static void test_and_then_set(void) {
    static int busy, arrived;
    if (fixed) {
        while (shmem_int_atomic_compare_swap(&busy, 0, 1, 0)) continue;
        EXPECT_EQ(shmem_int_atomic_swap(&busy, 0, 0), 1);
    } else if (me < 2) {
        EXPECT_EQ(shmem_int_atomic_fetch(&busy, 0), 0);
        meet(&arrived, 2);
        if (me == 1) meet(&arrived, 4);
        shmem_int_atomic_set(&busy, 1, 0); // <- Two PEs both took it
        shmem_quiet();
        if (me == 0) meet(&arrived, 4);
        if (me == 1) shmem_int_atomic_set(&busy, 0, 0);
    }
    shmem_barrier_all();
    finish(!busy);
}

int main(int argc, char **argv) {
    (void)argv;
    fixed = argc > 1;
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    left = (me + pes - 1) % pes;
    right = (me + 1) % pes;
    sum_of_longs_as_ints();
    integer_into_a_block_of_reals();
    reals_into_a_local_of_another_size();
    atomic_on_a_member();
    bytes_between_two_types();
    two_types_in_an_untyped_block();
    elements_for_bytes_in_a_halo(N);
    records_for_bytes();
    one_byte_of_a_number();
    words_of_the_wrong_size();
    size_of_a_pointer();
    size_of_another_type();
    swapped_blocks();
    swapped_arrays();
    number_in_a_team();
    blocks_in_another_order();
    one_sync_array_for_two_calls();
    fetch_and_then_set();
    test_and_then_set();
    shmem_finalize();
    return 0;
}
