/* Puts and gets: empty ones, and seeded ones of every size, alignment and shape. */
#include "suite.h"

enum { SIZE_BITS = 19, BYTES = 4 << SIZE_BITS };

static void empty_transfers(void) {
    static uint64_t signal;
    shmem_putmem(NULL, NULL, 0, right);
    shmem_getmem(NULL, NULL, 0, right);
    shmem_long_put_nbi(NULL, NULL, 0, right);
    shmem_long_get_nbi(NULL, NULL, 0, right);
    shmem_long_iput(NULL, NULL, 1, 1, 0, right);
    shmem_long_iget(NULL, NULL, 2, 3, 0, right);
    shmem_long_ibput(NULL, NULL, 2, 2, 2, 0, right);
    shmem_long_ibput(NULL, NULL, 1, 1, 0, 5, right);
    shmem_long_ibget(NULL, NULL, 2, 2, 2, 0, right);
    shmem_long_ibget(NULL, NULL, 1, 1, 0, 5, right);
    shmem_pe_quiet(NULL, 0);
    shmem_putmem_signal(NULL, NULL, 0, &signal, 1, SHMEM_SIGNAL_ADD, right);
    shmem_long_put_signal_nbi(NULL, NULL, 0, &signal, 2, SHMEM_SIGNAL_ADD, right);
    EXPECT_EQ(shmem_signal_wait_until(&signal, SHMEM_CMP_GE, 3), 3);
}

struct shape {
    size_t block, blocks, to_stride, from_stride, to_start, from_start, extent;
};

static struct shape draw_shape(uint64_t *seed) {
    struct shape s = {.blocks = draw_below(seed, 2) ? 1 : draw_size(seed, 11)};
    s.block = 1 + draw_size(seed, SIZE_BITS) / s.blocks;
    s.to_stride = s.block + draw_below(seed, 2) * draw_below(seed, s.block + 9);
    s.from_stride = s.block + draw_below(seed, 2) * draw_below(seed, s.block + 9);
    s.to_start = draw_below(seed, 70);
    s.from_start = draw_below(seed, 70);
    s.extent = 140 + s.blocks * (s.to_stride > s.from_stride ? s.to_stride : s.from_stride);
    EXPECT(s.extent <= BYTES);
    return s;
}

static unsigned char byte_of(int pe, int step, size_t index) {
    return 1 + (index * 7 + index / 251 + pe * 31 + step) % 255;
}

static void move(struct shape s, bool put, bool nbi, unsigned char *to, unsigned char *from) {
    to += s.to_start;
    from += s.from_start;
    if (s.blocks > 1)
        (put ? shmem_ibput8 : shmem_ibget8)(to, from, s.to_stride, s.from_stride, s.block, s.blocks,
                                            right);
    else if (nbi)
        (put ? shmem_putmem_nbi : shmem_getmem_nbi)(to, from, s.block, right);
    else
        (put ? shmem_putmem : shmem_getmem)(to, from, s.block, right);
    if (put && !nbi) memset(from, 0, s.extent - s.from_start); /* the source is ours again */
}

static void seeded_transfers(void) {
    static unsigned char global[BYTES];
    unsigned char *heap = shmem_malloc(BYTES), *local = malloc(BYTES), *expected = malloc(BYTES);
    uint64_t seed = npes;
    for (int step = 0; step < 64; step++) {
        struct shape s = draw_shape(&seed);
        bool put = step & 1;
        unsigned char *remote = step & 2 ? heap : global;
        unsigned char *to = put ? remote : local, *from = put ? local : remote;
        memset(to, 0, s.extent);
        memset(expected, 0, s.extent);
        for (size_t i = 0; i < s.extent; i++) from[i] = byte_of(me, step, i);
        for (size_t block = 0; block < s.blocks; block++)
            for (size_t i = 0; i < s.block; i++)
                expected[s.to_start + block * s.to_stride + i] =
                    byte_of(put ? left : right, step, s.from_start + block * s.from_stride + i);
        shmem_barrier_all();
        move(s, put, step & 4, to, from);
        shmem_barrier_all();
        EXPECT(memcmp(to, expected, s.extent) == 0);
    }
    free(expected);
    free(local);
    shmem_free(heap);
}

/* Neighbouring bytes come from different PEs, so a put that rewrote a whole word would show. */
static void interleaved_bytes(void) {
    enum { EACH = 40 };
    static char bytes[EACH * MAX_PES];
    char mine[EACH];
    memset(mine, me + 1, sizeof mine);
    shmem_char_iput(&bytes[me], mine, npes, 1, EACH / 2, 0);
    for (int i = EACH / 2; i < EACH; i++) shmem_char_p(&bytes[i * npes + me], mine[i], 0);
    shmem_barrier_all();
    for (int i = 0; me == 0 && i < EACH * npes; i++) EXPECT_EQ(bytes[i], i % npes + 1);
}

/* The values come from one variable, and more of them are in flight than any buffer holds. */
static void many_small_puts(void) {
    enum { COUNT = 10000 };
    long *words = shmem_calloc(COUNT, sizeof *words);
    for (long i = 0; i < COUNT; i++) shmem_long_p(&words[i], i * MAX_PES + me, right);
    shmem_barrier_all();
    for (long i = 0; i < COUNT; i++) EXPECT_EQ(words[i], i * MAX_PES + left);
    shmem_free(words);
}

/* A quiet frees the sources of more puts than a target's queue holds. */
static void sources_are_free_after_quiet(void) {
    enum { COUNT = 1000, ROUNDS = 6 };
    long *words = shmem_calloc(COUNT * ROUNDS, sizeof *words), sources[COUNT];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COUNT; i++) {
            sources[i] = round * COUNT + i;
            shmem_long_put_nbi(&words[sources[i]], &sources[i], 1, right);
        }
        shmem_quiet();
    }
    shmem_sync_all();
    for (int i = 0; i < COUNT * ROUNDS; i++) EXPECT_EQ(words[i], i);
    shmem_free(words);
}

void check_transfers(void) {
    empty_transfers();
    seeded_transfers();
    interleaved_bytes();
    many_small_puts();
    sources_are_free_after_quiet();
}
