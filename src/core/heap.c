#include "core/heap.h"

#include "base/errors.h"
#include "base/segments.h"
#include "core/allocator.h"
#include "core/team.h"

/* Blocks this large start on a cache line, which copies and vector code run faster from. */
enum { LARGE_BLOCK = 1024, CACHE_LINE = 64 };

static struct oriel_allocator *allocator;

void oriel_heap_start(void) { allocator = oriel_allocator_create(oriel_segments[ORIEL_HEAP].size); }

void oriel_heap_stop(void) { oriel_allocator_destroy(allocator); }

static size_t max_alignment(void) { return oriel_heap_alignment(oriel_segments[ORIEL_HEAP].size); }

static size_t offset_of_live(const struct oriel_heap_call *c) {
    size_t offset = (uintptr_t)c->block - (uintptr_t)oriel_segments[ORIEL_HEAP].base;
    if (offset >= oriel_segments[ORIEL_HEAP].size)
        oriel_fail(c->call.site,
                   "ptr is %p, which is not in the symmetric heap; pass a pointer "
                   "that shmem_malloc returned",
                   c->block);
    if (!oriel_allocator_size_of(allocator, offset))
        oriel_fail(c->call.site,
                   "ptr is %p, which is not the start of a live block; it was "
                   "already freed, or points inside a block",
                   c->block);
    return offset;
}

static void *block_at(const struct oriel_heap_call *c, size_t offset) {
    if (offset != ORIEL_NO_BLOCK) return oriel_segments[ORIEL_HEAP].base + offset;
    if (oriel_job.pe != 0) return NULL;
    if (c->alignment > max_alignment())
        oriel_warn(c->call.site,
                   "returning NULL: alignment is %zu, but this heap allows %zu at most; raise "
                   "SHMEM_SYMMETRIC_SIZE",
                   c->alignment, max_alignment());
    else
        oriel_warn(c->call.site,
                   "returning NULL: no room for %zu bytes in the symmetric heap, which has %zu of "
                   "%zu free; raise SHMEM_SYMMETRIC_SIZE",
                   c->size, oriel_allocator_free_bytes(allocator), oriel_segments[ORIEL_HEAP].size);
    return NULL;
}

static void *allocate(const struct oriel_heap_call *c) {
    size_t offset = ORIEL_NO_BLOCK;
    if (c->size >= LARGE_BLOCK && c->alignment < CACHE_LINE)
        offset = oriel_allocator_take(allocator, c->size, CACHE_LINE);
    if (offset == ORIEL_NO_BLOCK && c->alignment <= max_alignment())
        offset = oriel_allocator_take(allocator, c->size, c->alignment ? c->alignment : 1);
    void *block = block_at(c, offset);
    if (block && c->op == ORIEL_CALLOC) memset(block, 0, c->size);
    return block;
}

static void *resize(const struct oriel_heap_call *c, size_t offset) {
    size_t old_size = oriel_allocator_size_of(allocator, offset);
    void *block = block_at(c, oriel_allocator_resize(allocator, offset, c->size));
    if (block && block != c->block) memmove(block, c->block, old_size);
    return block;
}

void oriel_heap_perform(struct oriel_call *call) {
    struct oriel_heap_call *c = (struct oriel_heap_call *)call;
    if (c->block) {
        size_t offset = offset_of_live(c);
        oriel_team_barrier(call, oriel_world());
        if (c->size == 0)
            oriel_allocator_give(allocator, offset);
        else
            c->result = resize(c, offset);
    } else if (c->size > 0) {
        c->result = allocate(c);
    }
    if (c->size > 0) oriel_team_barrier(call, oriel_world());
}
