#include "core/heap.h"

#include "base/errors.h"
#include "base/segments.h"
#include "core/allocator.h"
#include "core/heap_pages.h"
#include "core/team.h"

/* Blocks this large start on a cache line, which copies and vector code run faster from. */
enum { LARGE_BLOCK = 1024, CACHE_LINE = 64 };

/* How far into a block ORIEL_PADDED_FREE lets a pointer lie. */
enum { MOST_PADDING = 4096 };

static struct oriel_allocator *allocator;

static const char *const cure_for_full_shm =
    "end the jobs or remove the files that fill it, or enlarge it (docker run --shm-size)";

void oriel_heap_start(const struct oriel_call *call) {
    size_t size = oriel_segments[ORIEL_HEAP].size;
    allocator = oriel_allocator_create(size);
    if (!oriel_heap_pages_start())
        oriel_fail(call->site,
                   "/dev/shm has filled up, and no longer holds the %zu bytes a PE that "
                   "SHMEM_SYMMETRIC_SIZE asks for; %s",
                   size, cure_for_full_shm);
}

void oriel_heap_stop(void) { oriel_allocator_destroy(allocator); }

void *oriel_heap_before_padding(void *pointer) {
    size_t offset = (uintptr_t)pointer - (uintptr_t)oriel_segments[ORIEL_HEAP].base;
    if (offset >= oriel_segments[ORIEL_HEAP].size) return pointer;
    size_t start = offset - offset % ORIEL_GRANULE;
    while (start > 0 && offset - start < MOST_PADDING && !oriel_allocator_size_of(allocator, start))
        start -= ORIEL_GRANULE;
    bool is_inside = offset - start < oriel_allocator_size_of(allocator, start);
    return is_inside ? oriel_segments[ORIEL_HEAP].base + start : pointer;
}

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

static void warn_of_no_room(const struct oriel_heap_call *c) {
    if (c->alignment > oriel_heap_layout.alignment)
        oriel_warn(c->call.site,
                   "returning NULL: alignment is %zu, but this heap allows %zu at most; %s",
                   c->alignment, oriel_heap_layout.alignment, oriel_heap_layout.cure);
    else
        oriel_warn(c->call.site,
                   "returning NULL: no room for %zu bytes in the symmetric heap, which has %zu of "
                   "%zu free; %s",
                   c->size, oriel_allocator_free_bytes(allocator), oriel_segments[ORIEL_HEAP].size,
                   oriel_heap_layout.cure);
}

/* After a barrier: hands out what the allocator found, unless some PE has no memory behind it. */
static void *block_at(const struct oriel_heap_call *c, size_t offset) {
    bool has_memory = oriel_heap_pages_confirm();
    if (offset == ORIEL_NO_BLOCK) {
        if (oriel_job.pe == 0) warn_of_no_room(c);
        return NULL;
    }
    if (has_memory) return oriel_segments[ORIEL_HEAP].base + offset;
    oriel_allocator_give(allocator, offset);
    if (oriel_job.pe == 0)
        oriel_warn(c->call.site,
                   "returning NULL: /dev/shm, which holds the heaps, has no room for %zu bytes a "
                   "PE; %s",
                   c->size, cure_for_full_shm);
    return NULL;
}

static void *allocate(const struct oriel_heap_call *c) {
    size_t offset = ORIEL_NO_BLOCK;
    if (c->size >= LARGE_BLOCK && c->alignment < CACHE_LINE)
        offset = oriel_allocator_take(allocator, c->size, CACHE_LINE);
    if (offset == ORIEL_NO_BLOCK && c->alignment <= oriel_heap_layout.alignment)
        offset = oriel_allocator_take(allocator, c->size, c->alignment ? c->alignment : 1);
    if (offset != ORIEL_NO_BLOCK && oriel_heap_pages_secure(&c->call, offset, c->size) &&
        c->op == ORIEL_CALLOC)
        memset(oriel_segments[ORIEL_HEAP].base + offset, 0, c->size);
    oriel_team_barrier(&c->call, oriel_world());
    return block_at(c, offset);
}

static void *resize(const struct oriel_heap_call *c, size_t old_offset) {
    size_t old_size = oriel_allocator_size_of(allocator, old_offset);
    size_t offset = oriel_allocator_resize(allocator, old_offset, c->size);
    if (offset != ORIEL_NO_BLOCK && c->size > old_size)
        oriel_heap_pages_secure(&c->call, offset, c->size);
    oriel_team_barrier(&c->call, oriel_world());
    void *block = block_at(c, offset);
    if (block && block != c->block) memmove(block, c->block, old_size);
    if (!block && offset != ORIEL_NO_BLOCK)
        oriel_allocator_restore(allocator, old_offset, old_size);
    oriel_team_barrier(&c->call, oriel_world());
    return block;
}

void oriel_heap_perform(struct oriel_call *call) {
    struct oriel_heap_call *c = (struct oriel_heap_call *)call;
    if (c->size > 0) {
        c->result = c->block ? resize(c, offset_of_live(c)) : allocate(c);
    } else if (c->block) {
        size_t offset = offset_of_live(c);
        oriel_team_barrier(call, oriel_world());
        oriel_allocator_give(allocator, offset);
    }
}
