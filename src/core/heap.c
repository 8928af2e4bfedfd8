#include "core/heap.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "core/allocator.h"
#include "core/heap_pages.h"
#include "core/team.h"
#include "platform/memory_limits.h"

/* Blocks this large start on a cache line, which copies and vector code run faster from. */
enum { LARGE_BLOCK = 1024, CACHE_LINE = 64 };

static struct oriel_allocator *allocator;

static const char *const cure_for_full_shm =
    "end the jobs or remove the files that fill it, or enlarge it (docker run --shm-size)";

/* A size that was asked for is a promise, so a heap that only just fits takes its pages before
 * another job can. */
static void claim_tight_heap(const struct oriel_call *call) {
    enum { TIGHT_BYTES_A_PE = 16 << 20 };
    size_t size = oriel_segments[ORIEL_HEAP].size, pes = (size_t)oriel_job.real_host.size;
    bool asked = oriel_settings.symmetric_size.given;
    bool tight = asked && pes > 1 && oriel_platform_shared_space() / pes < size + TIGHT_BYTES_A_PE;
    if (oriel_group_all(call, oriel_world_group(), !tight) ||
        oriel_heap_pages_secure(call, 0, size))
        return;
    if (oriel_job.pe == 0)
        oriel_fail(call->site,
                   "/dev/shm has filled up, and no longer holds the %zu bytes a PE that "
                   "SHMEM_SYMMETRIC_SIZE asks for; %s",
                   size, cure_for_full_shm);
    oriel_group_sync(call, oriel_world_group());
}

void oriel_heap_start(const struct oriel_call *call) {
    allocator = oriel_allocator_create(oriel_segments[ORIEL_HEAP].size);
    oriel_heap_pages_start();
    claim_tight_heap(call);
}

void oriel_heap_stop(void) { oriel_allocator_destroy(allocator); }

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

/* Hands out what the allocator found, or gives it back if there is no memory behind it. */
static void *block_at(const struct oriel_heap_call *c, size_t offset) {
    if (offset == ORIEL_NO_BLOCK) {
        if (oriel_job.pe == 0) warn_of_no_room(c);
        return NULL;
    }
    if (oriel_heap_pages_secure(&c->call, offset, c->size))
        return oriel_segments[ORIEL_HEAP].base + offset;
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
    void *block = block_at(c, offset);
    if (block && c->op == ORIEL_CALLOC) memset(block, 0, c->size);
    return block;
}

static void *resize(const struct oriel_heap_call *c, size_t offset) {
    size_t old_size = oriel_allocator_size_of(allocator, offset);
    size_t new_offset = oriel_allocator_resize(allocator, offset, c->size);
    if (c->size <= old_size) return c->block;
    void *block = block_at(c, new_offset);
    if (block && block != c->block) memmove(block, c->block, old_size);
    if (!block && new_offset != ORIEL_NO_BLOCK)
        oriel_allocator_restore(allocator, offset, old_size);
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
