#include "tools/check/suspicious/suspicious.h"

#include "base/errors.h"
#include "tools/check/memory/foreign_pointers.h"
#include "tools/check/suspicious/allocation_order.h"
#include "tools/check/suspicious/first_calls.h"
#include "tools/check/suspicious/fortran_copies.h"
#include "tools/check/suspicious/lost_updates.h"
#include "tools/check/suspicious/swapped_buffers.h"
#include "tools/check/suspicious/sync_arrays.h"
#include "tools/check/suspicious/team_numbers.h"
#include "tools/check/suspicious/wrong_counts.h"
#include "tools/check/suspicious/wrong_types.h"

#include <errno.h>
#include <stdlib.h>

enum { LARGEST_NUMBER = 16 };

/* This PE's waits, locks and collectives so far, and its atomics that fetch. It may have
 * synchronized with others in any of those. */
static _Atomic uint64_t waits, fetches;

static void note_pointers(const struct oriel_typed_call *typed) {
    for (const struct oriel_typed_buffer *buffer = typed->buffers; buffer < typed->buffers + 2;
         buffer++)
        if (buffer->path.count &&
            oriel_foreign_pointers_note_copy(typed->call->site, &buffer->object, buffer->address,
                                             oriel_typed_call_bytes(typed)))
            return;
}

__attribute__((cold, noinline)) static void examine(const struct oriel_call *call,
                                                    const struct oriel_target *target) {
    int programs_errno = errno;
    struct oriel_typed_call *typed =
        oriel_allocate_raw(sizeof *typed); /* a task's stack is small */
    oriel_typed_call_of(call, typed);
    note_pointers(typed);
    if (call->kind == ORIEL_CALL_TRANSFER) oriel_fortran_copies_check(typed);
    if (!oriel_wrong_types_check(typed, waits + fetches) && !oriel_wrong_counts_check(typed) &&
        call->kind == ORIEL_CALL_TRANSFER)
        oriel_swapped_buffers_check(typed);
    if (target) oriel_team_numbers_check(call->site, target);
    free(typed);
    errno = programs_errno;
}

/* A line whose length varies gets a new look when the length splits a larger number than before. */
static void examine_if_new(const struct oriel_call *call, const struct oriel_target *target,
                           size_t bytes) {
    if (bytes && oriel_is_among_first_calls(call->site, __builtin_ctzll(bytes | LARGEST_NUMBER)))
        examine(call, target);
}

void oriel_suspicious_before(const struct oriel_call *call) {
    const struct oriel_transfer *transfer = (const void *)call;
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_collective *collective = (const void *)call;
    switch (call->kind) {
    case ORIEL_CALL_TRANSFER:
        examine_if_new(call, &transfer->target, transfer->blocks * transfer->block_bytes);
        break;
    case ORIEL_CALL_ATOMIC:
        examine_if_new(call, &atomic->target, oriel_type_size(atomic->type));
        oriel_lost_updates_before(atomic, waits);
        break;
    case ORIEL_CALL_CONDITION:
        examine_if_new(call, NULL, ((const struct oriel_condition *)call)->count != 0);
        break;
    case ORIEL_CALL_COLLECTIVE:
        examine_if_new(call, NULL, collective->count * oriel_type_size(collective->type));
        oriel_sync_array_check(collective, waits + fetches);
        break;
    case ORIEL_CALL_TEAM: oriel_team_numbers_note((const void *)call); break;
    default: break;
    }
}

void oriel_suspicious_after(const struct oriel_call *call) {
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_team_call *team = (const void *)call;
    switch (call->kind) {
    case ORIEL_CALL_TRANSFER:
    case ORIEL_CALL_ORDER:
    case ORIEL_CALL_CONTEXT: return;
    case ORIEL_CALL_ATOMIC:
        if (atomic->fetch) fetches++;
        if (atomic->op == ORIEL_AMO_FETCH && atomic->mode == ORIEL_BLOCKING)
            oriel_lost_updates_fetched(atomic, waits);
        return;
    case ORIEL_CALL_HEAP:
        if (oriel_heap_call_is_collective((const void *)call))
            oriel_allocation_order_note((const void *)call);
        break;
    case ORIEL_CALL_TEAM:
        if (team->op != ORIEL_TEAM_DESTROY) oriel_team_numbers_note(team);
        break;
    default: break;
    }
    waits++;
}

void oriel_suspicious_stop(void) { oriel_team_numbers_stop(); }
