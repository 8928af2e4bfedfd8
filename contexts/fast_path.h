/* The inline path to memory that this PE maps. Any call that it declines takes the general route,
 * which checks the arguments and reports errors. */
#ifndef ORIEL_CONTEXTS_FAST_PATH_H
#define ORIEL_CONTEXTS_FAST_PATH_H

#include "base/segments.h"
#include "contexts/context.h"
#include "direct/access.h"

/* Each holds the number of PEs while that part of the fast path may be used, and otherwise 0. One
 * comparison then checks both that and the PE's number. */
extern __attribute__((visibility("hidden"))) struct oriel_fast_pes {
    unsigned all_mapped; /* set if no entry of the reach table can be NULL */
    unsigned transfers, atomics;
} oriel_fast_pes;

/* A short range that starts below this offset lies within the heap. */
extern __attribute__((visibility("hidden"))) size_t oriel_fast_short_limit;
enum { ORIEL_SHORT_BYTES = 16 };

/* Marks a function that is inlined into its entry point in every build, so that
 * __builtin_return_address gives the entry point's caller. */
#define ORIEL_PART_OF_ENTRY static inline __attribute__((always_inline))

/* Names the routine and its caller. The fast path calls this only when it declines a call, so that
 * it needs no stack frame otherwise. */
ORIEL_PART_OF_ENTRY struct oriel_site oriel_site_of(const char *routine) {
    return (struct oriel_site){routine, __builtin_return_address(0)};
}

/* Opens or closes the fast path, as the phase, the job and the hooks allow. */
void oriel_fast_path_update(void);

/* Whether a fence or a quiet on the context is no more than a memory fence. */
ORIEL_INLINE bool oriel_fast_context(shmem_ctx_t ctx) {
    const struct oriel_context *context = oriel_context_find(ctx);
    return __builtin_expect(oriel_fast_pes.transfers && context &&
                                !atomic_load_explicit(&context->unfinished, memory_order_acquire),
                            true);
}

ORIEL_INLINE bool oriel_fast_in(const struct oriel_segment *segment, const void *address,
                                size_t bytes, int pe, char **mapped) {
    size_t offset = (uintptr_t)address - (uintptr_t)segment->base;
    if (offset >= segment->constants_start || bytes > segment->constants_start - offset)
        return false;
    if (!segment->reach[(unsigned)pe]) return false;
    *mapped = segment->reach[(unsigned)pe] + offset;
    return true;
}

/* Finds that PE's copy of a symmetric range. `open_pes` is oriel_fast_pes.transfers or .atomics. */
ORIEL_INLINE bool oriel_fast_address(const unsigned *open_pes, shmem_ctx_t ctx, const void *address,
                                     size_t bytes, int pe, char **mapped) {
    if (ctx != SHMEM_CTX_DEFAULT) {
        const struct oriel_context *context = oriel_context_find(ctx);
        if (!context || (unsigned)pe >= (unsigned)context->members.size) return false;
        pe = oriel_pe_set_member(&context->members, pe);
    }
    const struct oriel_segment *heap = &oriel_segments[ORIEL_HEAP];
    if (__builtin_expect((unsigned)pe >= oriel_fast_pes.all_mapped, false))
        return (unsigned)pe < *open_pes &&
               (oriel_fast_in(heap, address, bytes, pe, mapped) ||
                oriel_fast_in(&oriel_segments[ORIEL_GLOBALS], address, bytes, pe, mapped));
    size_t offset = (uintptr_t)address - (uintptr_t)heap->base;
    bool in_heap = __builtin_constant_p(bytes) && bytes <= ORIEL_SHORT_BYTES
                       ? offset < oriel_fast_short_limit
                       : (offset < heap->size) & (bytes <= heap->size - offset); /* one branch */
    if (__builtin_expect(!in_heap, false))
        return oriel_fast_in(&oriel_segments[ORIEL_GLOBALS], address, bytes, pe, mapped);
    *mapped = heap->reach[(unsigned)pe] + offset;
    return true;
}

#endif
