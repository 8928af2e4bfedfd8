#include "core/allocator.h"

#include "base/errors.h"
#include "base/hash.h"

#include <stdlib.h>

/* Gaps are listed by size: 16 classes for each power of two. */
enum { CLASS_BITS = 4, CLASSES = 64 << CLASS_BITS };

struct block {
    size_t offset, size;
    bool is_gap;
    struct block *before, *after; /* by address */
    struct block *next, **link;   /* a gap's size class, or a live block's hash bucket */
};

struct oriel_allocator {
    struct block *first;
    /* unused records, linked by `after`; they are kept because calloc would take a lock */
    struct block *spare;
    struct block *gaps[CLASSES];
    uint64_t classes_in_use[CLASSES / 64];
    struct block **buckets;
    size_t bucket_count, live, free_bytes;
};

static void push(struct block **list, struct block *block) {
    block->next = *list;
    block->link = list;
    if (*list) (*list)->link = &block->next;
    *list = block;
}

static void unlink_block(struct block *block) {
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
}

static int class_of(size_t size) {
    int power = 63 - __builtin_clzll(size);
    return power << CLASS_BITS | (int)(size >> (power - CLASS_BITS) & ((1 << CLASS_BITS) - 1));
}

static int first_class_from(const struct oriel_allocator *a, int from) {
    for (int word = from / 64; word < CLASSES / 64; word++) {
        uint64_t used = a->classes_in_use[word] & (word == from / 64 ? ~0ULL << from % 64 : ~0ULL);
        if (used) return word * 64 + __builtin_ctzll(used);
    }
    return CLASSES;
}

static void list_gap(struct oriel_allocator *a, struct block *gap) {
    int class = class_of(gap->size);
    gap->is_gap = true;
    push(&a->gaps[class], gap);
    a->classes_in_use[class / 64] |= 1ULL << class % 64;
    a->free_bytes += gap->size;
}

static void unlist_gap(struct oriel_allocator *a, struct block *gap) {
    int class = class_of(gap->size);
    gap->is_gap = false;
    unlink_block(gap);
    if (!a->gaps[class]) a->classes_in_use[class / 64] &= ~(1ULL << class % 64);
    a->free_bytes -= gap->size;
}

static struct block **bucket_of(const struct oriel_allocator *a, size_t offset) {
    return &a->buckets[oriel_hash_word(offset, 32) & (a->bucket_count - 1)];
}

static struct block *find_live(const struct oriel_allocator *a, size_t offset) {
    struct block *block = *bucket_of(a, offset);
    while (block && block->offset != offset) block = block->next;
    return block;
}

static void set_bucket_count(struct oriel_allocator *a, size_t count) {
    struct block **old = a->buckets;
    size_t old_count = a->bucket_count;
    a->buckets = oriel_allocate(count, sizeof(struct block *));
    a->bucket_count = count;
    for (size_t i = 0; i < old_count; i++)
        for (struct block *next, *block = old[i]; block; block = next) {
            next = block->next;
            push(bucket_of(a, block->offset), block);
        }
    free((void *)old);
}

/* Cuts an unlisted block after `size` bytes, and returns the rest. */
static struct block *split(struct oriel_allocator *a, struct block *block, size_t size) {
    struct block *rest = a->spare ? a->spare : oriel_allocate(1, sizeof *rest);
    a->spare = rest->after;
    *rest = (struct block){block->offset + size, block->size - size, .before = block,
                           .after = block->after};
    if (rest->after) rest->after->before = rest;
    block->after = rest;
    block->size = size;
    return rest;
}

static void absorb_next(struct oriel_allocator *a, struct block *block) {
    struct block *next = block->after;
    block->size += next->size;
    block->after = next->after;
    if (block->after) block->after->before = block;
    next->after = a->spare;
    a->spare = next;
}

/* Makes a live block of part of a gap. */
static size_t carve(struct oriel_allocator *a, struct block *block, size_t offset, size_t size) {
    unlist_gap(a, block);
    if (offset > block->offset) {
        struct block *lead = block;
        block = split(a, lead, offset - lead->offset);
        list_gap(a, lead);
    }
    if (block->size > size) list_gap(a, split(a, block, size));
    if (++a->live > a->bucket_count) set_bucket_count(a, a->bucket_count * 2);
    push(bucket_of(a, offset), block);
    return offset;
}

/* Returns the gap that the block has become part of. */
static struct block *release(struct oriel_allocator *a, struct block *block) {
    unlink_block(block);
    a->live--;
    if (block->after && block->after->is_gap) {
        unlist_gap(a, block->after);
        absorb_next(a, block);
    }
    if (block->before && block->before->is_gap) {
        block = block->before;
        unlist_gap(a, block);
        absorb_next(a, block);
    }
    list_gap(a, block);
    return block;
}

static size_t aligned(size_t offset, size_t alignment) {
    return (offset + alignment - 1) & ~(alignment - 1);
}

/* First tries only the first gap of each class, which finds room unless the heap is nearly full. If
 * that fails, it tries every gap. */
static struct block *find_gap(const struct oriel_allocator *a, size_t size, size_t alignment) {
    for (int thorough = 0; thorough < 2; thorough++)
        for (int class = first_class_from(a, class_of(size)); class < CLASSES;
             class = first_class_from(a, class + 1))
            for (struct block *gap = a->gaps[class]; gap; gap = thorough ? gap->next : NULL)
                if (gap->size >= size &&
                    aligned(gap->offset, alignment) - gap->offset <= gap->size - size)
                    return gap;
    return NULL;
}

struct oriel_allocator *oriel_allocator_create(size_t capacity) {
    struct oriel_allocator *a = oriel_allocate(1, sizeof *a);
    set_bucket_count(a, 64);
    if (capacity == 0) return a;
    a->first = oriel_allocate(1, sizeof *a->first);
    a->first->size = capacity;
    list_gap(a, a->first);
    return a;
}

static void free_records(struct block *block) {
    for (struct block *next; block; block = next) {
        next = block->after;
        free(block);
    }
}

void oriel_allocator_destroy(struct oriel_allocator *a) {
    free_records(a->first);
    free_records(a->spare);
    free((void *)a->buckets);
    free(a);
}

size_t oriel_allocator_take(struct oriel_allocator *a, size_t size, size_t alignment) {
    if (size > a->free_bytes) return ORIEL_NO_BLOCK;
    size = aligned(size, ORIEL_GRANULE);
    struct block *gap = find_gap(a, size, alignment);
    return gap ? carve(a, gap, aligned(gap->offset, alignment), size) : ORIEL_NO_BLOCK;
}

size_t oriel_allocator_size_of(const struct oriel_allocator *a, size_t offset) {
    const struct block *block = find_live(a, offset);
    return block ? block->size : 0;
}

void oriel_allocator_give(struct oriel_allocator *a, size_t offset) {
    release(a, find_live(a, offset));
}

size_t oriel_allocator_resize(struct oriel_allocator *a, size_t offset, size_t size) {
    struct block *block = find_live(a, offset);
    size_t old_size = block->size;
    if (size > a->free_bytes + old_size) return ORIEL_NO_BLOCK;
    size = aligned(size, ORIEL_GRANULE);
    struct block *gap = release(a, block);
    if (size <= gap->offset + gap->size - offset) return carve(a, gap, offset, size);
    size_t moved = oriel_allocator_take(a, size, ORIEL_GRANULE);
    if (moved == ORIEL_NO_BLOCK) carve(a, gap, offset, old_size);
    return moved;
}

void oriel_allocator_restore(struct oriel_allocator *a, size_t offset, size_t size) {
    struct block *gap = a->first;
    while (gap->offset + gap->size <= offset) gap = gap->after;
    carve(a, gap, offset, size);
}

size_t oriel_allocator_free_bytes(const struct oriel_allocator *a) { return a->free_bytes; }
