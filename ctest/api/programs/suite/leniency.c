/* What the standard leaves undefined, and Oriel either refuses gently or lets work. */
#include "suite.h"

#include <limits.h>

static void bad_triplets_are_refused(void) {
    const int triplets[][3] = {
        {0, -1, 2},
        {0, 0, 2},
        {npes, 1, 1},
        {-1, 1, 1},
        {0, 1, npes + 1},
        {0, 1, 0},
        {0, 1, -1},
        {npes - 1, 1, 2},
        {0, INT_MAX, 3},
        {0, INT_MIN, 3},
        {0, 1 << 16, (1 << 16) + 1},
    };
    for (size_t i = 0; i < sizeof triplets / sizeof *triplets; i++) {
        shmem_team_t team = SHMEM_TEAM_WORLD;
        const int *t = triplets[i];
        EXPECT(shmem_team_split_strided(SHMEM_TEAM_WORLD, t[0], t[1], t[2], NULL, 0, &team) != 0);
        EXPECT_EQ(team, SHMEM_TEAM_INVALID);
    }
}

static void broadcast_in_place(size_t count) {
    static long psync[SHMEM_BCAST_SYNC_SIZE];
    int64_t *words = shmem_malloc(count * sizeof *words);
    for (int on_team = 0; on_team < 2; on_team++) {
        for (size_t i = 0; i < count; i++) words[i] = (int64_t)i + me;
        shmem_sync_all();
        if (on_team)
            shmem_int64_broadcast(SHMEM_TEAM_WORLD, words, words, count, npes - 1);
        else
            shmem_broadcast64(words, words, count, npes - 1, 0, 0, npes, psync);
        for (size_t i = 0; i < count; i++) EXPECT_EQ(words[i], i + npes - 1);
    }
    shmem_free(words);
}

/* pSync holds junk, and both it and pWrk are one word long. */
static void careless_work_arrays(void) {
    enum { COUNT = 100 };
    static long source[COUNT], sums[COUNT], junk[2 * COUNT];
    for (int i = 0; i < COUNT; i++) source[i] = i;
    for (int i = 0; i < 2 * COUNT; i++) junk[i] = me + i + 1;
    shmem_sync_all();
    shmem_long_sum_to_all(sums, source, COUNT, 0, 0, npes, &junk[0], &junk[2]);
    shmem_barrier(0, 0, npes, &junk[2]);
    for (int i = 0; i < COUNT; i++) EXPECT_EQ(sums[i], i * npes);
    for (int i = 0; i < 2 * COUNT; i++) EXPECT_EQ(junk[i], me + i + 1);
}

void check_leniency(void) {
    bad_triplets_are_refused();
    broadcast_in_place(3);
    broadcast_in_place(50000);
    careless_work_arrays();
}
