/* Barriers, and collectives that are empty, in place, or entered late. */
#include "suite.h"

#include <complex.h>

static long psync[SHMEM_SYNC_SIZE]; /* SHMEM_SYNC_VALUE is 0 */

enum barrier_kind { SYNC_ALL, TEAM_SYNC, SET_SYNC, BARRIER_ALL, SET_BARRIER, BARRIER_KINDS };

static void meet(enum barrier_kind how) {
    switch (how) {
    case SYNC_ALL: shmem_sync_all(); break;
    case TEAM_SYNC: EXPECT_EQ(shmem_team_sync(SHMEM_TEAM_WORLD), 0); break;
    case SET_SYNC: shmem_sync(0, 0, npes, psync); break;
    case BARRIER_ALL: shmem_barrier_all(); break;
    default: shmem_barrier(0, 0, npes, psync);
    }
}

/* Each PE in turn is late. All meetings publish stores, and barriers complete puts too. */
static void meetings_hold_everyone(void) {
    static int stored[BARRIER_KINDS][MAX_PES], put[BARRIER_KINDS][MAX_PES];
    static const int one = 1;
    for (enum barrier_kind how = SYNC_ALL; how < BARRIER_KINDS; how++) {
        for (int late = 0; late < npes; late += 1 + npes / 4) {
            if (me == late) {
                dawdle();
                stored[how][late] = 1;
                for (int pe = 0; pe < npes; pe++) shmem_int_put_nbi(&put[how][late], &one, 1, pe);
            }
            meet(how);
            if (how >= BARRIER_ALL) EXPECT_EQ(put[how][late], 1);
            EXPECT_EQ(shmem_int_g(&stored[how][late], late), 1);
        }
    }
    shmem_barrier_all();
}

/* The even and the odd PEs meet a different number of times, back to back on one pSync. */
static void disjoint_active_sets(void) {
    static long arrivals[30];
    int start = me % 2, size = (npes - start + 1) / 2;
    for (int round = 0; round < (start ? 30 : 7); round++) {
        for (int pe = start; pe < npes; pe += 2) shmem_long_atomic_inc(&arrivals[round], pe);
        shmem_barrier(start, 1, size, psync);
        EXPECT_EQ(arrivals[round], size);
    }
    shmem_barrier_all();
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++) EXPECT_EQ(psync[i], SHMEM_SYNC_VALUE);
}

static void empty_collectives(void) {
    static long mine = 3, all[2];
    shmem_team_t team = SHMEM_TEAM_WORLD;
    EXPECT_EQ(shmem_broadcastmem(team, NULL, NULL, 0, 0), 0);
    EXPECT_EQ(shmem_collectmem(team, NULL, NULL, 0), 0);
    EXPECT_EQ(shmem_fcollectmem(team, NULL, NULL, 0), 0);
    EXPECT_EQ(shmem_alltoallmem(team, NULL, NULL, 0), 0);
    EXPECT_EQ(shmem_alltoallsmem(team, NULL, NULL, 2, 3, 0), 0);
    EXPECT_EQ(shmem_long_sum_reduce(team, NULL, NULL, 0), 0);
    EXPECT_EQ(shmem_long_sum_inscan(team, NULL, NULL, 0), 0);
    EXPECT_EQ(shmem_long_sum_exscan(team, NULL, NULL, 0), 0);
    bool gives = me == npes - 1;
    EXPECT_EQ(shmem_long_collect(team, all, gives ? &mine : NULL, gives), 0);
    EXPECT(all[0] == 3 && all[1] == 0);
}

static void in_place(size_t count) {
    static int work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 20000];
    int *numbers = shmem_malloc(count * sizeof *numbers), sum = npes * (npes - 1) / 2;
    float complex *pairs = shmem_malloc(count * sizeof *pairs);
    for (size_t i = 0; i < count; i++) pairs[i] = (float)(numbers[i] = me + (int)i) + 2 * I;
    shmem_sync_all();
    EXPECT_EQ(shmem_int_sum_reduce(SHMEM_TEAM_WORLD, numbers, numbers, count), 0);
    EXPECT_EQ(shmem_complexf_sum_reduce(SHMEM_TEAM_WORLD, pairs, pairs, count), 0);
    shmem_sync_all();
    shmem_int_sum_to_all(numbers, numbers, (int)count, 0, 0, npes, work, psync);
    for (size_t i = 0; i < count; i++) {
        EXPECT_EQ(numbers[i], (sum + npes * i) * npes);
        EXPECT_EQ(pairs[i], (float)(sum + npes * i) + 2 * npes * I);
    }
    shmem_free(pairs);
    shmem_free(numbers);
}

/* Nothing separates the calls, and each rewrites its source as soon as it may. */
static void back_to_back(void) {
    enum { ROUNDS = 24 };
    static long source, sums[ROUNDS], copies[ROUNDS], gathered[ROUNDS][MAX_PES];
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 8 == 0 && me == round % npes) dawdle();
        source = round + me;
        shmem_long_broadcast(SHMEM_TEAM_WORLD, &copies[round], &source, 1, round / 4 % npes);
        source = round;
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sums[round], &source, 1);
        source = round - me;
        shmem_long_fcollect(SHMEM_TEAM_WORLD, gathered[round], &source, 1);
    }
    for (int round = 0; round < ROUNDS; round++) {
        EXPECT_EQ(copies[round], round + round / 4 % npes);
        EXPECT_EQ(sums[round], round * npes);
        for (int pe = 0; pe < npes; pe++) EXPECT_EQ(gathered[round][pe], round - pe);
    }
}

/* These sums round differently in each order, and PEs that branch on the result must agree. */
static void rounding_is_the_same_everywhere(size_t count) {
    double *terms = shmem_malloc(2 * count * sizeof *terms), *sums = terms + count;
    double *theirs = malloc(count * sizeof *theirs);
    for (size_t i = 0; i < count; i++) terms[i] = (double)(int64_t)scramble(i * MAX_PES + me) / 3;
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, sums, terms, count);
    shmem_sync_all();
    shmem_double_get(theirs, sums, count, right);
    for (size_t i = 0; i < count; i++) EXPECT_EQ(sums[i], theirs[i]);
    free(theirs);
    shmem_free(terms);
}

void check_collectives(void) {
    meetings_hold_everyone();
    disjoint_active_sets();
    empty_collectives();
    back_to_back();
    for (size_t count = 4; count <= 40000; count *= 100) {
        in_place(count);
        rounding_is_the_same_everywhere(count);
    }
}
