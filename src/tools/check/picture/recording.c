#include "tools/check/picture/recording.h"

#include "tools/check/misuse/collectives.h"
#include "tools/check/picture/trail.h"
#include "tools/check/races/actors.h"
#include "tools/check/races/milestones.h"

static struct oriel_step on_memory(enum oriel_step_kind kind, int target,
                                   struct oriel_place place) {
    return (struct oriel_step){kind, .target = target, .has_place = true, .place = place};
}

/* No PE leaves such a call before all have come. */
static bool is_barrier_of_all(const struct oriel_call *call, const struct oriel_group *group) {
    if (group->members.size != oriel_runtime.job->npes) return false;
    if (call->kind != ORIEL_CALL_COLLECTIVE)
        return call->kind == ORIEL_CALL_HEAP || call->kind == ORIEL_CALL_FINALIZE;
    enum oriel_collective_op op = ((const struct oriel_collective *)call)->op;
    return op == ORIEL_BARRIER || op == ORIEL_SYNC;
}

static struct oriel_step step_for(const struct oriel_call *call) {
    const struct oriel_transfer *transfer = (const void *)call;
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_condition *condition = (const void *)call;
    const struct oriel_lock_call *lock = (const void *)call;
    const struct oriel_group *group = oriel_collective_group(call);
    struct oriel_step step = {ORIEL_STEP_OTHER, .target = ORIEL_NO_TARGET};
    if (group) {
        step.kind = is_barrier_of_all(call, group) ? ORIEL_STEP_BARRIER : ORIEL_STEP_COLLECTIVE;
    } else if (call->kind == ORIEL_CALL_TRANSFER) {
        step = on_memory(transfer->direction == ORIEL_PUT ? ORIEL_STEP_PUT : ORIEL_STEP_GET,
                         transfer->target.pe, transfer->target.place);
        step.has_place = transfer->blocks && transfer->block_bytes;
    } else if (call->kind == ORIEL_CALL_ATOMIC) {
        step = on_memory(ORIEL_STEP_ATOMIC, atomic->target.pe, atomic->target.place);
    } else if (call->kind == ORIEL_CALL_CONDITION) {
        step = on_memory(condition->mode == ORIEL_BLOCKING ? ORIEL_STEP_WAIT : ORIEL_STEP_TEST,
                         ORIEL_NO_TARGET, condition->place);
        step.has_place = condition->count;
    } else if (call->kind == ORIEL_CALL_LOCK) {
        step = on_memory(lock->op == ORIEL_LOCK_TEST ? ORIEL_STEP_TEST : ORIEL_STEP_LOCK,
                         ORIEL_NO_TARGET, lock->place);
    } else if (call->kind == ORIEL_CALL_ORDER) {
        step.kind = ORIEL_STEP_ORDERING;
    }
    return step;
}

static struct oriel_moment now(void) {
    if (!oriel_host_flags) return (struct oriel_moment){0};
    return (struct oriel_moment){oriel_own_history()->header->last_milestone, oriel_actor_now()};
}

/* The race detector knows whose writes have ended a wait. */
static void add_seen_writes(struct oriel_step *step) {
    if (!oriel_host_flags) return;
    struct oriel_approach approach;
    oriel_milestones_read(oriel_own_history(), now().milestone, &approach);
    const struct oriel_milestone *wait = approach.milestones;
    if (!approach.count || wait->stack != step->stack) return;
    for (size_t i = 0; i < wait->write_count && i < ORIEL_SEEN_WRITES; i++) {
        const struct oriel_flag_write *write = &wait->writes[i];
        step->seen[i] = (struct oriel_seen_write){write->pe, write->milestone, write->stack};
    }
}

void oriel_record_step(struct oriel_call *call, void (*perform)(struct oriel_call *call)) {
    struct oriel_step step = step_for(call);
    memcpy(step.routine, call->site.routine, strnlen(call->site.routine, sizeof step.routine - 1));
    step.stack = oriel_stack_capture(call->site.caller);
    step.moment = now();
    uint64_t number = oriel_trail_begin_call(&step);
    perform(call);
    if (call->kind == ORIEL_CALL_CONDITION) add_seen_writes(&step);
    oriel_trail_end_call(number, &step);
}
