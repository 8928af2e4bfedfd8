#include "core/heap_pages.h"

#include "base/segments.h"
#include "collectives/select.h"
#include "core/team.h"
#include "platform/memory_limits.h"
#include "platform/platform.h"

enum { STEP = 256 << 10, MARGIN = 1 << 20, AMPLE = 1 << 30 };

/* Offsets into the heap. The first two are the same on every PE. */
static size_t secured;          /* no block has ever reached beyond this */
static size_t allocated_by_all; /* every PE has memory below this */
static size_t allocated;        /* this PE has */

void oriel_heap_pages_start(void) { secured = allocated_by_all = allocated = 0; }

/* Whether the host's PEs could touch this much each, and a second job as much again. */
static bool has_ample_room(size_t bytes) {
    size_t space = oriel_platform_shared_space();
    return space > AMPLE && (space - AMPLE) / 2 / (size_t)oriel_job.real_host.size >= bytes;
}

/* A margin stays free, since MPI's own buffers are sparse too. */
static bool allocate_step(char *start, size_t bytes) {
    size_t margin = MARGIN + (size_t)oriel_job.real_host.size * STEP;
    return oriel_platform_shared_space() >= margin && oriel_platform_allocate_pages(start, bytes);
}

/* Returns where the pages start that were allocated here, and that no block has ever used. */
static size_t allocate_up_to(size_t end) {
    char *base = oriel_segments[ORIEL_HEAP].base;
    size_t first_new = end;
    while (allocated < end) {
        size_t bytes = end - allocated < STEP ? end - allocated : STEP;
        if (!oriel_platform_is_resident(base + allocated, bytes)) {
            if (first_new == end && allocated >= secured) first_new = allocated;
            if (!allocate_step(base + allocated, bytes)) break;
        }
        allocated += bytes;
    }
    return first_new;
}

bool oriel_heap_pages_secure(const struct oriel_call *call, size_t offset, size_t size) {
    /* The room may have gone since an earlier block lay here, so a large one is checked again. */
    if (offset + size <= (size < STEP ? secured : allocated_by_all)) return true;
    const struct oriel_segment *heap = &oriel_segments[ORIEL_HEAP];
    size_t end = oriel_round_up(offset + size, STEP);
    if (end > heap->size) end = heap->size;
    if (oriel_job.real_host.size == 1)
        allocated = heap->size; /* a lone PE's heap is private memory */

    bool leaves_sparse = allocated >= end || has_ample_room(end - allocated);
    size_t first_new = leaves_sparse ? end : allocate_up_to(end);
    enum { HAS_ROOM, ALLOCATED, VALUES };
    uint64_t least[VALUES] = {leaves_sparse || allocated >= end, allocated};
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MIN, least, VALUES);
    if (least[HAS_ROOM]) {
        allocated_by_all = least[ALLOCATED];
        if (end > secured) secured = end;
    } else if (first_new < end) {
        oriel_platform_release_pages(heap->base + first_new, end - first_new);
        allocated = first_new;
    }
    return least[HAS_ROOM];
}
