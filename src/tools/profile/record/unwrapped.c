#include "tools/profile/record/unwrapped.h"

#include "base/group.h"
#include "tools/profile/profile.h"
#include "tools/profile/record/calls.h"

#include <stdlib.h>
#include <string.h>

static struct named_routine {
    const char *name;
    enum routine routine;
} by_name[ROUTINES];

static int compare_names(const void *a, const void *b) {
    return strcmp(((const struct named_routine *)a)->name, ((const struct named_routine *)b)->name);
}

void unwrapped_start(void) {
    for (int i = 0; i < ROUTINES; i++)
        by_name[i] = (struct named_routine){routines[i].name, (enum routine)i};
    qsort(by_name, ROUTINES, sizeof *by_name, compare_names);
}

static size_t bytes_moved(const struct oriel_call *call) {
    const struct oriel_transfer *transfer = (const void *)call;
    const struct oriel_atomic *atomic = (const void *)call;
    if (call->kind == ORIEL_CALL_TRANSFER) return transfer->blocks * transfer->block_bytes;
    return call->kind == ORIEL_CALL_ATOMIC ? oriel_type_size(atomic->type) : 0;
}

static int flow_of(const struct oriel_collective *collective) {
    if (collective->op == ORIEL_BROADCAST) return collective->root;
    return collective->op == ORIEL_INSCAN || collective->op == ORIEL_EXSCAN ? TO_LATER : TO_ALL;
}

static void end_span(const struct span *span, const struct oriel_call *call) {
    const struct oriel_collective *collective = (const void *)call;
    enum kind kind = routines[span->routine].kind;
    if (call->kind == ORIEL_CALL_TRANSFER || call->kind == ORIEL_CALL_ATOMIC) {
        const struct oriel_target *target = call->kind == ORIEL_CALL_ATOMIC
                                                ? &((const struct oriel_atomic *)call)->target
                                                : &((const struct oriel_transfer *)call)->target;
        span_end_transfer(span, SHMEM_CTX_DEFAULT, target->pe, target->address);
    } else if (call->kind == ORIEL_CALL_LOCK && kind == KIND_LOCK) {
        span_end_lock(span, ((const struct oriel_lock_call *)call)->lock);
    } else if (call->kind == ORIEL_CALL_COLLECTIVE && kind == KIND_COLLECTIVE) {
        const struct oriel_pe_set *set = &collective->group->members;
        struct members members = {SHMEM_TEAM_INVALID, .size = set->size, .set = set};
        span_end_collective(span, members, flow_of(collective),
                            collective->count * oriel_type_size(collective->type));
    } else {
        span_end(span);
    }
}

static bool is_step_of_another(const struct oriel_call *call, enum routine routine) {
    return routine == ROUTINE_shmemx_am_barrier && !oriel_is_message_barrier(call);
}

void unwrapped_record(struct oriel_call *call) {
    const struct named_routine *found = bsearch(&(struct named_routine){.name = call->site.routine},
                                                by_name, ROUTINES, sizeof *by_name, compare_names);
    /* session.c records the finalize, with a wrapper or without. */
    if (!found || call->kind == ORIEL_CALL_FINALIZE || is_step_of_another(call, found->routine)) {
        oriel_runtime.call_continue(call);
        return;
    }
    struct span span;
    span_begin_unwrapped(&span, found->routine, call, bytes_moved(call));
    span_submit(call);
    oriel_runtime.call_continue(call);
    end_span(&span, call);
}
