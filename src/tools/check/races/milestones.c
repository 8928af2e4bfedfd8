#include "tools/check/races/milestones.h"

#include "tools/check/races/shadow.h"

size_t oriel_flag_writes(const struct oriel_history *history, struct oriel_place place,
                         struct oriel_flag_write *writes, size_t room) {
    if (!room || oriel_tool_is_constant(place)) return 0;
    oriel_tool_lock(&history->header->lock);
    size_t count = oriel_shadow_writes(history, place, writes, room);
    oriel_spin_unlock(&history->header->lock);
    return count;
}

void oriel_milestone_add_writes(struct oriel_milestone *wait, struct oriel_place place) {
    struct oriel_flag_write writes[ORIEL_FLAG_WRITES];
    size_t count = oriel_flag_writes(oriel_own_history(), place, writes,
                                     ORIEL_FLAG_WRITES - wait->write_count);
    for (size_t i = 0; i < count; i++)
        if (writes[i].pe != oriel_runtime.job->pe) wait->writes[wait->write_count++] = writes[i];
}

static bool is_barrier(const struct oriel_call *call) {
    const struct oriel_collective *collective = (const void *)call;
    return call->kind == ORIEL_CALL_COLLECTIVE &&
           (collective->op == ORIEL_BARRIER || collective->op == ORIEL_SYNC);
}

void oriel_milestone_pass(struct oriel_milestone *milestone, const struct oriel_call *call) {
    struct oriel_history_header *header = oriel_own_history()->header;
    bool is_test = call->kind == ORIEL_CALL_CONDITION &&
                   ((const struct oriel_condition *)call)->mode == ORIEL_NONBLOCKING;
    milestone->stack = oriel_stack_capture(call->site.caller);
    milestone->routine = oriel_routine_index(call->site.routine);
    oriel_tool_lock(&header->lock);
    const struct oriel_milestone *last =
        &header->milestones[header->last_milestone % ORIEL_MILESTONES];
    /* A loop that polls would otherwise fill the ring. */
    milestone->number = last->number + !(is_test && last->stack == milestone->stack);
    milestone->ordinal = is_test ? 0 : ++header->calls[milestone->routine];
    milestone->barriers = last->barriers + is_barrier(call);
    header->milestones[milestone->number % ORIEL_MILESTONES] = *milestone;
    atomic_store_explicit(&header->last_milestone, milestone->number, memory_order_relaxed);
    oriel_spin_unlock(&header->lock);
}

void oriel_milestones_read(const struct oriel_history *history, uint32_t number,
                           struct oriel_approach *approach) {
    const size_t room = sizeof approach->milestones / sizeof *approach->milestones;
    oriel_tool_lock(&history->header->lock);
    for (approach->count = 0; number && approach->count < room; number--) {
        const struct oriel_milestone *kept =
            &history->header->milestones[number % ORIEL_MILESTONES];
        if (kept->number != number) break;
        approach->milestones[approach->count++] = *kept;
    }
    oriel_spin_unlock(&history->header->lock);
}

const struct oriel_milestone *oriel_find_wait(const struct oriel_approach *approach,
                                              struct oriel_place place) {
    for (size_t i = 0; i < approach->count; i++)
        if (oriel_is_wait_on(&approach->milestones[i], place)) return &approach->milestones[i];
    return NULL;
}
