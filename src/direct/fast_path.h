/* The inline short cut of a wholly direct job. Whatever it declines takes the checked, general
 * route, which also finds the words for an error. */
#ifndef ORIEL_DIRECT_FAST_PATH_H
#define ORIEL_DIRECT_FAST_PATH_H

#include "contexts/context.h"
#include "core/memory.h"
#include "direct/access.h"

/* The job's size while the fast path is open, and otherwise 0. */
extern __attribute__((visibility("hidden"))) unsigned oriel_fast_pes;

/* Opens or closes the fast path, as the phase, the job and the hooks allow. */
void oriel_fast_path_update(void);

ORIEL_INLINE bool oriel_fast_context(shmem_ctx_t ctx) {
    return __builtin_expect(oriel_fast_pes && oriel_context_find(ctx), true);
}

ORIEL_INLINE bool oriel_fast_in(const struct oriel_segment *segment, const void *address,
                                size_t bytes, int pe, char **mapped) {
    size_t offset = (uintptr_t)address - (uintptr_t)segment->base;
    if (offset >= segment->size || bytes > segment->size - offset) return false;
    *mapped = segment->mates[(unsigned)pe] + offset;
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
    return __builtin_expect(oriel_fast_in(&oriel_segments[ORIEL_HEAP], address, bytes, pe, mapped),
                            true) ||
           oriel_fast_in(&oriel_segments[ORIEL_GLOBALS], address, bytes, pe, mapped);
}

#endif
