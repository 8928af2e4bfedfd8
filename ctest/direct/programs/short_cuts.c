/* The edges of the direct path's short cuts. Needs 3 PEs and a heap of 1 MiB. */
#include "expect.h"

#include <shmem.h>
#include <string.h>

enum { HEAP_BYTES = 1 << 20, MOST = 20 };

static int me, pes;

static char byte_of(int pe, int round, int index) { return (char)(pe * 61 + round * 7 + index); }

/* Up to 8 bytes travel beside the flag, and more in the note: each partner gives either kind. */
static void collect_in_pair(shmem_team_t pair) {
    static char source[MOST], dest[2 * MOST];
    int rank = shmem_team_my_pe(pair);
    for (int round = 0; round < MOST * MOST; round++) {
        int given[2] = {round % MOST, round / MOST};
        for (int i = 0; i < MOST; i++) source[i] = byte_of(me, round, i);
        shmem_collectmem(pair, dest, source, (size_t)given[rank]);
        for (int giver = 0, at = 0; giver < 2; giver++) {
            int pe = shmem_team_translate_pe(pair, giver, SHMEM_TEAM_WORLD);
            for (int i = 0; i < given[giver]; i++) EXPECT_EQ(dest[at++], byte_of(pe, round, i));
        }
        if (round % 3 == 0) shmem_team_sync(pair);
    }
}

/* Every ordered pair takes the slot that the pair before it has left. */
static void pairs_share_a_slot(void) {
    for (int first = 0; first < pes; first++)
        for (int second = 0; second < pes; second++) {
            if (first == second) continue;
            shmem_team_t pair;
            shmem_team_split_strided(SHMEM_TEAM_WORLD, first, second - first, 2, NULL, 0, &pair);
            if (pair != SHMEM_TEAM_INVALID) collect_in_pair(pair);
            shmem_team_destroy(pair);
        }
}

/* Strided copies move four elements at a time, and then the rest. */
static void strided_counts(void) {
    static short remote[3 * MOST];
    short source[2 * MOST];
    for (int i = 0; i < 2 * MOST; i++) source[i] = (short)(1000 + i);
    for (int count = 0; count <= MOST; count++) {
        memset(remote, 0, sizeof remote);
        shmem_barrier_all();
        shmem_short_iput(remote, source, 3, 2, (size_t)count, (me + 1) % pes);
        shmem_barrier_all();
        for (int i = 0; i < 3 * MOST; i++)
            EXPECT_EQ(remote[i], i % 3 == 0 && i / 3 < count ? 1000 + i / 3 * 2 : 0);
    }
}

/* The heap's last word lies beyond the fast path's limit for short ranges. */
static void last_word(long *heap) {
    long *last = &heap[HEAP_BYTES / sizeof *heap - 1];
    shmem_long_p(last, me, (me + 1) % pes);
    shmem_barrier_all();
    EXPECT_EQ(shmem_long_atomic_fetch_add(last, 0, (me + 1) % pes), me);
    shmem_barrier_all();
}

/* The last PE's dest is its source, which must not be written before it is read. */
static void sum_in_place(long *heap) {
    long count = HEAP_BYTES / sizeof *heap - 3;
    for (long i = 0; i < count; i++) heap[i] = i << me;
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, heap, heap, (size_t)count);
    for (long i = 0; i < count; i++) EXPECT_EQ(heap[i], i * ((1 << pes) - 1));
}

/* Large copies go in pieces, which must not undo an overlapping put to oneself. */
static void large_overlapping_puts(long *heap) {
    long count = HEAP_BYTES / sizeof *heap - 5;
    for (long i = 0; i < count; i++) heap[i] = i;
    shmem_long_put(heap + 5, heap, (size_t)count, me);
    shmem_long_put(heap + 2, heap + 5, (size_t)count, me);
    for (long i = 0; i < count; i++) EXPECT_EQ(heap[i + 2], i);
}

int main(int argc, char **argv) {
    (void)argv;
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    char *heap = shmem_malloc(HEAP_BYTES);
    EXPECT(heap);
    if (argc > 1) shmem_putmem(heap + HEAP_BYTES - 7, heap, 8, 0);
    pairs_share_a_slot();
    strided_counts();
    last_word((long *)heap);
    sum_in_place((long *)heap);
    large_overlapping_puts((long *)heap);
    shmem_finalize();
    return 0;
}
