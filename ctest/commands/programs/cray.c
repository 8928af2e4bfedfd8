/* Cray's extensions. An argument names a mistake to make instead. */
#include "expect.h"

#include <pshmemx.h>
#include <string.h>

enum { MAX_PES = 8, SLOT = 16 };

static long sync_words[SHMEM_ALLTOALL_SYNC_SIZE];
static char source[MAX_PES * SLOT], dest[MAX_PES * SLOT];
static size_t source_offsets[MAX_PES], dest_offsets[MAX_PES], sizes[MAX_PES];
static int me, pes;

static void transfer_without_blocking(void) {
    static long words[4];
    long sent[] = {me, me + 10, me + 20, me + 30}, got[4] = {0};
    int next = (me + 1) % pes;
    void *handle = &handle;
    shmem_long_put_nb(&words[0], &sent[0], 1, next, NULL);
    shmem_put_nb(&words[1], &sent[1], 1, next, NULL);
    shmemx_putmem_nb(&words[2], &sent[2], sizeof(long), next, NULL);
    pshmem_put32_nb(&words[3], &sent[3], 2, next, &handle);
    EXPECT(handle == NULL);
    shmem_barrier_all();
    shmem_get128_nb(&got[0], &words[0], 1, next, NULL);
    shmemx_get16_nb(&got[2], &words[2], 8, next, &handle);
    shmem_wait_nb(handle);
    EXPECT(memcmp(got, sent, sizeof got) == 0);
}

static size_t bytes_between(int from, int to) { return (size_t)(2 * from + to) % 5; }

/* The sizes are exchanged in place, and the blocks arrive in reverse order. */
static void exchange_blocks(int start, int log_stride, __typeof__(shmemx_alltoallv) *alltoallv) {
    int size = (pes - start + (1 << log_stride) - 1) >> log_stride;
    if (me < start || (me - start) % (1 << log_stride)) return;
    int own = (me - start) >> log_stride;
    memset(dest, '.', sizeof dest);
    for (int rank = 0; rank < size; rank++) {
        source_offsets[rank] = (size_t)rank * SLOT + (size_t)own;
        dest_offsets[rank] = (size_t)(size - 1 - rank) * SLOT;
        sizes[rank] = bytes_between(own, rank);
        memset(source + source_offsets[rank], MAX_PES * own + rank, sizes[rank]);
    }
    alltoallv(dest, dest_offsets, sizes, source, source_offsets, sizes, start, log_stride, size,
              sync_words);
    memset(source, 0, sizeof source);
    for (int rank = 0; rank < size; rank++) {
        EXPECT_EQ(sizes[rank], bytes_between(rank, own));
        for (size_t i = 0; i < SLOT; i++)
            EXPECT_EQ(dest[dest_offsets[rank] + i], i < sizes[rank] ? MAX_PES * rank + own : '.');
    }
}

/* Destroys the team, whose members must be these. */
static void expect_team(shmem_team_t team, const int *members, int size) {
    static int own, all[MAX_PES], sum, word;
    EXPECT_EQ(shmemx_team_n_pes(team), size);
    own = me;
    shmem_team_sync(team);
    shmem_int_fcollect(team, all, &own, 1);
    shmem_int_sum_inscan(team, &sum, &own, 1);
    int expected_sum = 0, rank = shmemx_team_my_pe(team);
    for (int i = 0; i < size; i++) {
        EXPECT_EQ(all[i], members[i]);
        EXPECT_EQ(shmem_team_translate_pe(SHMEM_TEAM_WORLD, members[i], team), i);
        if (i <= rank) expected_sum += members[i];
    }
    EXPECT_EQ(sum, expected_sum);
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_team_create_ctx(team, 0, &ctx), 0);
    shmem_ctx_int_p(ctx, &word, me, (rank + 1) % size);
    shmem_ctx_destroy(ctx);
    shmem_team_sync(team);
    EXPECT_EQ(word, members[(rank + size - 1) % size]);
    shmem_team_destroy(team);
}

/* For 6 PEs. */
static void split_by_color(void) {
    static const int colors[] = {7, 7, 0, 7, SHMEM_COLOR_UNDEFINED, 7};
    static const int keys[] = {5, INT32_MAX, 0, INT32_MIN, 0, 5};
    static const int sevens[] = {3, 0, 5, 1}, last_three_reversed[] = {1, 5, 0};
    shmem_team_t team, child;
    shmemx_team_split_color(SHMEM_TEAM_WORLD, colors[me], keys[me], &team);
    if (me == 4) EXPECT(team == SHMEM_TEAM_NULL);
    if (me == 2) expect_team(team, &me, 1);
    if (colors[me] != 7) return;
    EXPECT_EQ(shmem_team_translate_pe(SHMEM_TEAM_WORLD, 2, team), -1);
    EXPECT_EQ(shmem_team_split_strided(team, 3, -1, 3, NULL, 0, &child), 0);
    expect_team(team, sevens, 4);
    if (me != 3) expect_team(child, last_three_reversed, 3); /* it outlives its parent */
}

static void make_mistake(const char *name) {
    shmem_team_t team;
    size_t on_stack[MAX_PES] = {0};
    if (!strcmp(name, "color")) shmemx_team_split_color(SHMEM_TEAM_WORLD, -2, 0, &team);
    if (!strcmp(name, "parent")) shmemx_team_split_color(SHMEM_TEAM_INVALID, 0, 0, &team);
    sizes[0] = SIZE_MAX / 2;
    shmemx_alltoallv(dest, dest_offsets, sizes, source, source_offsets,
                     strcmp(name, "private") ? sizes : on_stack, 0, 0, pes, sync_words);
}

int main(int argc, char **argv) {
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    if (argc > 1) make_mistake(argv[1]);
    EXPECT_EQ(pes, 6);
    transfer_without_blocking();
    exchange_blocks(0, 0, shmemx_alltoallv);
    exchange_blocks(1, 1, pshmemx_alltoallv);
    split_by_color();
    shmem_finalize();
    return 0;
}
