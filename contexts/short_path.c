#include "contexts/short_path.h"

#include "contexts/fast_path.h"
#include "net/short_operations.h"

ORIEL_INLINE bool lies_in(enum oriel_segment_id id, const void *address, size_t bytes,
                          struct oriel_place *place) {
    size_t limit = oriel_segments[id].constants_start;
    *place = (struct oriel_place){id, (uintptr_t)address - (uintptr_t)oriel_segments[id].base};
    return place->offset < limit && bytes <= limit - place->offset;
}

/* Fills in the target, if it is on another host and nothing but the channel can have a claim on the
 * operation: no tool, and no earlier operation by another route that it might have to follow. */
ORIEL_INLINE bool find_target(shmem_ctx_t ctx, const void *address, size_t bytes, int pe,
                              struct oriel_target *target) {
    struct oriel_context *context = oriel_context_find(ctx);
    if (!oriel_fast_pes.transfers || !context || (unsigned)pe >= (unsigned)context->members.size)
        return false;
    target->context = context;
    target->pe = ctx == SHMEM_CTX_DEFAULT ? pe : oriel_pe_set_member(&context->members, pe);
    return context->stream.pace.records_to_skip > 0 &&
           !oriel_segments[ORIEL_HEAP].reach[target->pe] &&
           oriel_completion_is_idle(&context->completion) && context->bulk.unfinished == 0 &&
           (lies_in(ORIEL_HEAP, address, bytes, &target->place) ||
            (lies_in(ORIEL_GLOBALS, address, bytes, &target->place) &&
             !oriel_executables_differ()));
}

ORIEL_INLINE bool note_unfinished(struct oriel_context *context) {
    if (!(context->unfinished & ORIEL_UNFINISHED)) context->unfinished |= ORIEL_UNFINISHED;
    return true;
}

bool oriel_short_put(shmem_ctx_t ctx, void *dest, const void *source, size_t bytes, int pe) {
    struct oriel_target target;
    return source && find_target(ctx, dest, bytes, pe, &target) &&
           oriel_operations_short_put(&target.context->stream, &target, source, bytes) &&
           note_unfinished(target.context);
}

bool oriel_short_get(shmem_ctx_t ctx, void *dest, const void *source, size_t bytes, int pe) {
    struct oriel_target target;
    return dest && find_target(ctx, source, bytes, pe, &target) &&
           oriel_operations_short_get(&target.context->stream, &target, dest, bytes) &&
           note_unfinished(target.context);
}

/* A set is usually a flag that its target waits for, so the general route decides when it leaves.
 * That route also tracks the atomics that one through a window would have to follow. */
bool oriel_short_post(shmem_ctx_t ctx, enum oriel_amo op, const void *word, size_t size,
                      uint64_t operand, int pe) {
    struct oriel_target target;
    return op != ORIEL_AMO_SWAP && ((uintptr_t)word & (size - 1)) == 0 &&
           find_target(ctx, word, size, pe, &target) &&
           (oriel_segments[target.place.segment].cpu_atomics || oriel_job.aggregates) &&
           oriel_operations_short_post(&target.context->stream, &target, op, size, operand) &&
           note_unfinished(target.context);
}
