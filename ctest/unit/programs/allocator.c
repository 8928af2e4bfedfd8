/* The heap's allocator against a map with one entry for each granule. */
#include "core/allocator.h"
#include "base/errors.h"
#include "expect.h"
#include "seeded.h"

#include <string.h>

enum { GRANULES = 1500, SLOTS = 48, STEPS = 1500 };

void *oriel_allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    EXPECT(memory);
    return memory;
}

struct model {
    struct oriel_allocator *allocator;
    size_t granules, free;
    bool used[GRANULES];
    struct block {
        size_t offset, granules; /* no granules: no block */
    } blocks[SLOTS];
};

static size_t granules_for(size_t size) { return (size - 1) / ORIEL_GRANULE + 1; }

static void mark(struct model *model, struct block block, bool used) {
    size_t first = block.offset / ORIEL_GRANULE;
    EXPECT(block.offset % ORIEL_GRANULE == 0 && first + block.granules <= model->granules);
    for (size_t i = first; i < first + block.granules; i++) {
        EXPECT(model->used[i] != used);
        model->used[i] = used;
    }
    model->free += used ? -block.granules : block.granules;
}

static bool has_gap(const struct model *model, size_t size, size_t alignment) {
    for (size_t i = 0, run = 0; i < model->granules; i++) {
        bool may_start = i * ORIEL_GRANULE % alignment == 0;
        run = model->used[i] ? 0 : run + (run || may_start);
        if (run == granules_for(size)) return true;
    }
    return false;
}

static void take(struct model *model, struct block *block, size_t size, size_t alignment) {
    size_t offset = oriel_allocator_take(model->allocator, size, alignment);
    EXPECT_EQ(offset != ORIEL_NO_BLOCK, has_gap(model, size, alignment));
    if (offset == ORIEL_NO_BLOCK) return;
    EXPECT_EQ(offset % alignment, 0);
    *block = (struct block){offset, granules_for(size)};
    mark(model, *block, true);
}

static void resize(struct model *model, struct block *block, size_t size) {
    mark(model, *block, false);
    size_t offset = oriel_allocator_resize(model->allocator, block->offset, size);
    EXPECT_EQ(offset != ORIEL_NO_BLOCK, has_gap(model, size, 1));
    if (offset != ORIEL_NO_BLOCK) *block = (struct block){offset, granules_for(size)};
    mark(model, *block, true);
}

static void give(struct model *model, struct block *block) {
    oriel_allocator_give(model->allocator, block->offset);
    mark(model, *block, false);
    block->granules = 0;
}

/* As when there turns out to be no memory behind a block's new place. */
static void resize_and_undo(struct model *model, const struct block *block, size_t size) {
    size_t offset = oriel_allocator_resize(model->allocator, block->offset, size);
    if (offset == ORIEL_NO_BLOCK) return;
    oriel_allocator_give(model->allocator, offset);
    oriel_allocator_restore(model->allocator, block->offset, block->granules * ORIEL_GRANULE);
}

static void compare_at(const struct model *model, size_t offset) {
    size_t size = 0;
    for (const struct block *block = model->blocks; block < model->blocks + SLOTS; block++)
        if (block->offset == offset) size += block->granules * ORIEL_GRANULE;
    EXPECT_EQ(oriel_allocator_size_of(model->allocator, offset), size);
}

/* Returns a digest of the offsets. */
static uint64_t seeded_sequence(uint64_t seed) {
    struct model model = {0};
    model.free = model.granules = 1 + draw_below(&seed, GRANULES);
    size_t capacity = model.granules * ORIEL_GRANULE;
    uint64_t digest = 0;
    model.allocator = oriel_allocator_create(capacity);
    for (int step = 0; step < STEPS; step++) {
        struct block *block = &model.blocks[draw_below(&seed, SLOTS)];
        size_t size = draw_size(&seed, 13);
        if (!block->granules)
            take(&model, block, size, (size_t)1 << draw_below(&seed, 2) * (size % 12));
        else if (draw_below(&seed, 8) == 0)
            resize_and_undo(&model, block, size);
        else if (draw_below(&seed, 2))
            resize(&model, block, size);
        else
            give(&model, block);
        compare_at(&model, block->offset);
        compare_at(&model, block->offset + 1);
        compare_at(&model, draw_below(&seed, model.granules + 2) * ORIEL_GRANULE);
        EXPECT_EQ(oriel_allocator_free_bytes(model.allocator), model.free * ORIEL_GRANULE);
        digest = scramble(digest + block->offset);
    }
    for (struct block *block = model.blocks; block < model.blocks + SLOTS; block++)
        if (block->granules) give(&model, block);
    EXPECT_EQ(oriel_allocator_take(model.allocator, capacity, 1), 0);
    oriel_allocator_destroy(model.allocator);
    return digest;
}

static void extreme_sizes(void) {
    const size_t capacity = SIZE_MAX / 4 + 1;
    struct oriel_allocator *allocator = oriel_allocator_create(capacity);
    EXPECT_EQ(oriel_allocator_take(allocator, SIZE_MAX, 1), ORIEL_NO_BLOCK);
    EXPECT_EQ(oriel_allocator_take(allocator, capacity + 1, 1), ORIEL_NO_BLOCK);
    size_t offset = oriel_allocator_take(allocator, capacity, 1 << 20);
    EXPECT_EQ(offset, 0);
    EXPECT_EQ(oriel_allocator_resize(allocator, offset, SIZE_MAX), ORIEL_NO_BLOCK);
    EXPECT_EQ(oriel_allocator_size_of(allocator, offset), capacity);
    EXPECT_EQ(oriel_allocator_size_of(allocator, SIZE_MAX), 0);
    oriel_allocator_destroy(allocator);

    allocator = oriel_allocator_create(0);
    EXPECT_EQ(oriel_allocator_take(allocator, 1, 1), ORIEL_NO_BLOCK);
    oriel_allocator_destroy(allocator);
}

static void many_blocks(void) {
    enum { COUNT = 200000 };
    const size_t capacity = (size_t)COUNT * ORIEL_GRANULE;
    struct oriel_allocator *allocator = oriel_allocator_create(capacity);
    for (int i = 0; i < COUNT; i++) EXPECT(oriel_allocator_take(allocator, 1, 1) < capacity);
    for (size_t parity = 0; parity < 2; parity++) {
        EXPECT_EQ(oriel_allocator_take(allocator, ORIEL_GRANULE + 1, 1), ORIEL_NO_BLOCK);
        for (size_t i = parity; i < COUNT; i += 2)
            oriel_allocator_give(allocator, i * ORIEL_GRANULE);
    }
    EXPECT_EQ(oriel_allocator_take(allocator, capacity, 1), 0);
    oriel_allocator_destroy(allocator);
}

int main(void) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t first = seeded_sequence(seed), again = seeded_sequence(seed);
        EXPECT_EQ(first, again); /* or PEs would disagree on where blocks are */
    }
    extreme_sizes();
    many_blocks();
    return 0;
}
