#include "core/heap_pages.h"

#include "base/clock.h"
#include "base/segments.h"
#include "base/settings.h"
#include "contexts/route.h"
#include "platform/memory_limits.h"
#include "platform/platform.h"

enum { STEP = 256 << 10, MARGIN = 1 << 20, TIGHT = 16 << 20, AMPLE = 1 << 30 };

/* Offsets into this PE's heap. */
static size_t secured;   /* no block has ever reached beyond this */
static size_t allocated; /* every page below this has memory */

/* The allocation that is under way. */
static struct {
    uint64_t number;
    size_t end;       /* of its block, or 0 if there was nothing to secure */
    size_t first_new; /* of the pages that it allocated and that no block has used, or `end` */
} current;

/* A PE that has no room writes the allocation's number here on every PE, so the usual case costs no
 * collective. There are two words, since a PE may be one allocation ahead. */
static struct oriel_place failure_word(uint64_t number) {
    return (struct oriel_place){ORIEL_HEAP,
                                oriel_heap_trailer_offset() + number % 2 * sizeof number};
}

/* Whether the host's PEs could touch this much each, and a second job as much again. */
static bool has_ample_room(size_t bytes) {
    /* Asking costs ten allocations' time, and nobody fills AMPLE bytes this quickly. */
    enum { VALID_NS = 1000000 };
    static size_t space;
    static uint64_t asked_ns;
    uint64_t now = oriel_now_ns();
    if (now - asked_ns > VALID_NS) {
        space = oriel_platform_shared_space();
        asked_ns = now;
    }
    return space > AMPLE && (space - AMPLE) / 2 / (size_t)oriel_job.real_host.size >= bytes;
}

/* A margin stays free, since MPI's own buffers are sparse too. */
static bool allocate_step(char *start, size_t bytes) {
    size_t margin = MARGIN + (size_t)oriel_job.real_host.size * STEP;
    return oriel_platform_shared_space() >= margin && oriel_platform_allocate_pages(start, bytes);
}

/* Returns where the pages start that were allocated here, and that no block has ever used. Only
 * those may be given back. A pinned heap has none, since all of it is resident from the start. */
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

bool oriel_heap_pages_start(void) {
    size_t size = oriel_segments[ORIEL_HEAP].size, pes = (size_t)oriel_job.real_host.size;
    memset(oriel_local_address(failure_word(0)), 0, 2 * sizeof current.number);
    current.number = 1;
    current.end = secured = 0;
    allocated = pes == 1 ? size : 0; /* a lone PE's heap is private memory */
    /* A size that was asked for is a promise, so a heap that only just fits takes its pages before
     * another job can. */
    if (!oriel_settings.symmetric_size.given || oriel_platform_shared_space() / pes >= size + TIGHT)
        return true;
    allocate_up_to(size);
    return allocated == size;
}

static void tell_all_of_failure(const struct oriel_call *call) {
    for (int pe = 0; pe < oriel_job.npes; pe++) {
        struct oriel_transfer put = {
            .call = {.kind = ORIEL_CALL_TRANSFER, .site = call->site},
            .target = {&oriel_default_context, pe, NULL, failure_word(current.number)},
            .direction = ORIEL_PUT,
            .mode = ORIEL_BLOCKING,
            .local = &current.number,
            .block_bytes = sizeof current.number,
            .blocks = 1,
            .element_bytes = sizeof current.number,
        };
        oriel_route_transfer(&put.call);
    }
}

bool oriel_heap_pages_secure(const struct oriel_call *call, size_t offset, size_t size) {
    /* The room may have gone since an earlier block lay here, so a large one is checked again. */
    if (size < STEP && offset + size <= secured) return true;
    size_t end = oriel_round_up(offset + size, STEP);
    if (end > oriel_segments[ORIEL_HEAP].size) end = oriel_segments[ORIEL_HEAP].size;
    current.first_new = current.end = end;
    if (allocated >= end || has_ample_room(end - allocated)) return true;
    current.first_new = allocate_up_to(end);
    if (allocated < end) tell_all_of_failure(call);
    return allocated >= end;
}

bool oriel_heap_pages_confirm(void) {
    const volatile uint64_t *failed = (void *)oriel_local_address(failure_word(current.number));
    bool confirmed = *failed != current.number;
    if (confirmed && current.end > secured) secured = current.end;
    if (!confirmed && current.first_new < current.end) {
        oriel_platform_release_pages(oriel_segments[ORIEL_HEAP].base + current.first_new,
                                     current.end - current.first_new);
        allocated = current.first_new;
    }
    current.number++;
    current.end = 0;
    return confirmed;
}
