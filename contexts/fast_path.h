/* The inline short cut of a wholly direct job. Whatever it declines takes the checked, general
 * route, which also finds the words for an error. */
#ifndef ORIEL_CONTEXTS_FAST_PATH_H
#define ORIEL_CONTEXTS_FAST_PATH_H

#include "base/segments.h"
#include "contexts/context.h"
#include "direct/access.h"

/* The job's size while the fast path is open, and otherwise 0. */
extern __attribute__((visibility("hidden"))) unsigned oriel_fast_pes;

/* A short range that starts below this offset lies within the heap. */
extern __attribute__((visibility("hidden"))) size_t oriel_fast_short_limit;
enum { ORIEL_SHORT_BYTES = 16 };

/* For a function that asks for its entry point's return address, in any build. */
#define ORIEL_PART_OF_ENTRY static inline __attribute__((always_inline))

/* Inlined into an entry point, this finds that one's caller. The fast path leaves it to the last
 * moment, and so needs no stack frame. */
ORIEL_PART_OF_ENTRY struct oriel_site oriel_site_of(const char *routine) {
    return (struct oriel_site){routine, __builtin_return_address(0)};
}

/* Opens or closes the fast path, as the phase, the job and the hooks allow. */
void oriel_fast_path_update(void);

ORIEL_INLINE bool oriel_fast_context(shmem_ctx_t ctx) {
    return __builtin_expect(oriel_fast_pes && oriel_context_find(ctx), true);
}

ORIEL_INLINE bool oriel_fast_in(const struct oriel_segment *segment, const void *address,
                                size_t bytes, int pe, char **mapped) {
    size_t offset = (uintptr_t)address - (uintptr_t)segment->base;
    if (offset >= segment->size || bytes > segment->size - offset) return false;
    if (!segment->reach[(unsigned)pe]) return false; /* it runs another executable */
    *mapped = segment->reach[(unsigned)pe] + offset;
    return true;
}

/* Finds that PE's copy of a symmetric range. */
ORIEL_INLINE bool oriel_fast_address(shmem_ctx_t ctx, const void *address, size_t bytes, int pe,
                                     char **mapped) {
    if (ctx != SHMEM_CTX_DEFAULT) {
        const struct oriel_context *context = oriel_context_find(ctx);
        if (!context || (unsigned)pe >= (unsigned)context->members.size) return false;
        pe = context->members.start + pe * context->members.stride; /* one host has no table */
    }
    if (__builtin_expect((unsigned)pe >= oriel_fast_pes, false)) return false;
    const struct oriel_segment *heap = &oriel_segments[ORIEL_HEAP];
    size_t offset = (uintptr_t)address - (uintptr_t)heap->base;
    bool in_heap = __builtin_constant_p(bytes) && bytes <= ORIEL_SHORT_BYTES
                       ? offset < oriel_fast_short_limit
                       : offset < heap->size && bytes <= heap->size - offset;
    if (__builtin_expect(!in_heap, false))
        return oriel_fast_in(&oriel_segments[ORIEL_GLOBALS], address, bytes, pe, mapped);
    *mapped = heap->reach[(unsigned)pe] + offset;
    return true;
}

#endif
