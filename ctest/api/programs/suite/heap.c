/* Allocation: its edge cases, its barriers, and a seeded sequence of calls. */
#include "suite.h"

#include <stdalign.h>

static void expect_filled(const unsigned char *block, size_t size, unsigned char value) {
    for (size_t i = 0; i < size; i++)
        if (block[i] != value) EXPECT_EQ(block[i], value);
}

/* Only PE 0 makes these calls, so a barrier in any of them would hang the job. */
static void empty_requests(void) {
    if (me != 0) return;
    EXPECT_EQ(shmem_malloc(0), NULL);
    EXPECT_EQ(shmem_malloc_with_hints(0, SHMEM_MALLOC_ATOMICS_REMOTE), NULL);
    EXPECT_EQ(shmem_calloc(0, 8), NULL);
    EXPECT_EQ(shmem_calloc(8, 0), NULL);
    EXPECT_EQ(shmem_align(64, 0), NULL);
    shmem_free(NULL);
}

static void calloc_clears_its_block_alone(void) {
    enum { COUNT = 1000, SIZE = COUNT * sizeof(long) };
    unsigned char *before = shmem_malloc(SIZE), *used = shmem_malloc(SIZE);
    unsigned char *after = shmem_malloc(SIZE);
    memset(before, 1, SIZE);
    memset(used, 2, SIZE);
    memset(after, 3, SIZE);
    shmem_free(used);
    if (me == 0) dawdle();
    long *cleared = shmem_calloc(COUNT, sizeof(long));
    shmem_long_p(&cleared[COUNT - 1], 7, right); /* a late PE must not wipe this */
    unsigned char *next = shmem_malloc(SIZE);
    memset(next, 4, SIZE);
    expect_filled(before, SIZE, 1);
    expect_filled(after, SIZE, 3);
    for (int i = 0; i < COUNT; i++) EXPECT_EQ(cleared[i], i == COUNT - 1 ? 7 : 0);
    void *blocks[] = {before, after, cleared, next};
    for (int i = 0; i < 4; i++) shmem_free(blocks[i]);
}

static void calls_are_barriers(void) {
    static long arrived[3], values[3] = {1, 2, 3};
    void *block = NULL;
    for (int step = 0; step < 3; step++) {
        if (me == 0) dawdle();
        shmem_long_put_nbi(&arrived[step], &values[step], 1, right);
        if (step == 0) block = shmem_malloc(8);
        if (step == 1) block = shmem_realloc(block, 100000);
        if (step == 2) shmem_free(block);
        EXPECT_EQ(arrived[step], values[step]);
    }
}

static void expect_symmetric(char *block, size_t size, size_t alignment) {
    EXPECT(block);
    EXPECT_EQ((uintptr_t)block % alignment, 0);
    shmem_char_p(&block[size - 1], (char)me, right);
    shmem_barrier_all();
    EXPECT_EQ(block[size - 1], left);
}

static void alignment_and_hints(void) {
    char *odd = shmem_malloc(1);
    expect_symmetric(odd, 1, alignof(max_align_t));
    for (size_t alignment = sizeof(void *); alignment <= 16 << 20; alignment *= 8) {
        char *block = shmem_align(alignment, 8);
        expect_symmetric(block, 8, alignment);
        shmem_free(block);
    }
    for (long hints = 0; hints <= (SHMEM_MALLOC_ATOMICS_REMOTE | SHMEM_MALLOC_SIGNAL_REMOTE);
         hints++) {
        uint64_t *word = shmem_malloc_with_hints(sizeof *word, hints);
        *word = 0;
        shmem_barrier_all();
        shmem_signal_add(word, 5, right);
        EXPECT_EQ(shmem_signal_wait_until(word, SHMEM_CMP_NE, 0), 5);
        shmem_free(word);
    }
    shmem_free(odd);
}

static void reallocation(void) {
    long *block = shmem_realloc(NULL, 2 * sizeof(long));
    void *obstacle = shmem_malloc(1);
    block[0] = me;
    if (me == 0) dawdle();
    shmem_long_p(&block[1], me, right); /* must arrive before the block moves */
    block = shmem_realloc(block, 1 << 20);
    EXPECT_EQ(shmem_long_g(&block[0], right), right);
    EXPECT_EQ(block[1], left);
    EXPECT_EQ(shmem_realloc(block, 0), NULL);
    shmem_free(obstacle);
}

static void old_names(void) {
    char *block = shmalloc(3), *aligned = shmemalign(4096, 5);
    expect_symmetric(block, 3, alignof(max_align_t));
    expect_symmetric(aligned, 5, 4096);
    block = shrealloc(block, 50000);
    EXPECT_EQ(block[2], left);
    expect_symmetric(block, 50000, alignof(max_align_t));
    shfree(aligned);
    shfree(block);
}

/* Each block is filled from the left with a byte of its own, so any overlap or asymmetry shows. */
static void seeded_sequence(void) {
    enum { SLOTS = 12, STEPS = 60, BITS = 14 };
    static unsigned char filling[1 << BITS];
    struct {
        unsigned char *start, value;
        size_t size;
    } blocks[SLOTS] = {{0}};
    uint64_t seed = npes;
    for (int step = 1; step <= STEPS; step++) {
        int slot = (int)draw_below(&seed, SLOTS);
        size_t size = draw_size(&seed, BITS), kept = blocks[slot].size;
        unsigned char *block = blocks[slot].start;
        expect_filled(block, kept, blocks[slot].value);
        if (draw_below(&seed, 2)) {
            block = shmem_realloc(block, size);
            expect_filled(block, size < kept ? size : kept, blocks[slot].value);
        } else {
            shmem_free(block);
            block = shmem_align(8 << draw_below(&seed, 8), size);
        }
        shmem_sync_all();
        memset(filling, step, size);
        shmem_putmem(block, filling, size, right);
        shmem_barrier_all();
        blocks[slot].start = block;
        blocks[slot].size = size;
        blocks[slot].value = step;
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        expect_filled(blocks[slot].start, blocks[slot].size, blocks[slot].value);
        shmem_free(blocks[slot].start);
    }
}

void check_heap(void) {
    empty_requests();
    calloc_clears_its_block_alone();
    calls_are_barriers();
    alignment_and_hints();
    reallocation();
    old_names();
    seeded_sequence();
}
