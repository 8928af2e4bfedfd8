#include "tools/check/picture/trail.h"

#include "tools/common/runtime.h"

#include <string.h>

/* A loop's body is recognized if it has at most LOOP_STEPS calls. Its first few targets get a step
 * each. */
enum { LOOP_STEPS = 16, SEPARATE_TARGETS = 3, LOCKED_MS = 1000 };

static struct locked_trail {
    struct oriel_spin_lock lock;
    struct oriel_trail trail;
} * hosts_trails, *own;

void oriel_trails_start(const struct oriel_call *call) {
    const struct oriel_job *job = oriel_runtime.job;
    hosts_trails =
        oriel_runtime.host_memory(call, oriel_runtime.host, (size_t)job->host_pes * sizeof *own);
    own = hosts_trails ? &hosts_trails[job->host_rank] : oriel_allocate(1, sizeof *own);
}

static struct oriel_step *step_of(uint64_t number) {
    return &own->trail.steps[number % ORIEL_TRAIL_STEPS];
}

/* The number of the step that the call repeats, or else of the next one. */
static uint64_t number_for(const struct oriel_step *call) {
    uint64_t length = own->trail.length, latest_alike = length;
    int alike = 0;
    for (uint64_t back = 1; back <= LOOP_STEPS && back <= length; back++) {
        const struct oriel_step *step = step_of(length - back);
        bool same_line = step->stack == call->stack && !strcmp(step->routine, call->routine);
        /* A test that holds passes a milestone, also in a loop that only polls. */
        if (same_line && back == 1 && call->kind == ORIEL_STEP_TEST) return length - back;
        if (step->kind >= ORIEL_STEP_WAIT || step->moment.milestone != call->moment.milestone)
            break;
        if (!same_line) continue;
        if (step->target == call->target) return length - back;
        if (!alike++) latest_alike = length - back;
    }
    return alike >= SEPARATE_TARGETS ? latest_alike : length;
}

uint64_t oriel_trail_begin_call(const struct oriel_step *call) {
    oriel_tool_lock(&own->lock);
    uint64_t number = number_for(call);
    struct oriel_step *step = step_of(number);
    if (number == own->trail.length) {
        *step = *call;
        step->barriers = own->trail.barriers;
        own->trail.length++;
    }
    step->calls++;
    step->unfinished++;
    step->targets_vary |= step->target != call->target;
    step->places_vary |=
        step->place.offset != call->place.offset || step->place.segment != call->place.segment;
    oriel_spin_unlock(&own->lock);
    return number;
}

void oriel_trail_end_call(uint64_t number, const struct oriel_step *call) {
    oriel_tool_lock(&own->lock);
    if (number >= oriel_trail_oldest(&own->trail)) {
        struct oriel_step *step = step_of(number);
        step->unfinished--;
        memcpy(step->seen, call->seen, sizeof step->seen);
    }
    own->trail.barriers += call->kind == ORIEL_STEP_BARRIER;
    oriel_spin_unlock(&own->lock);
}

static struct locked_trail *trail_of(int pe) {
    const struct oriel_job *job = oriel_runtime.job;
    for (int rank = 0; hosts_trails && rank < job->host_pes; rank++)
        if (job->host_members[rank] == pe) return &hosts_trails[rank];
    return pe == job->pe ? own : NULL;
}

bool oriel_trail_copy(int pe, struct oriel_trail *copy) {
    struct locked_trail *locked = trail_of(pe);
    for (int ms = 0; locked && ms < LOCKED_MS; ms++, oriel_sleep_ns(1000000)) {
        if (!oriel_spin_try_lock(&locked->lock)) continue;
        *copy = locked->trail;
        oriel_spin_unlock(&locked->lock);
        return true;
    }
    return false;
}
