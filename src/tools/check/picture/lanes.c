#include "tools/check/picture/lanes.h"

#include "tools/check/picture/remote_trails.h"
#include "tools/common/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_BEFORE = 10, STEPS_AFTER = 3 };

#define PATIENCE_NS UINT64_C(5000000000)

/* The other findings are one PE's, and may come where it cannot talk to other hosts. */
static bool is_between_pes(const struct oriel_finding *finding) {
    return finding->kind == ORIEL_FINDING_RACE || finding->kind == ORIEL_FINDING_DEADLOCK ||
           finding->kind == ORIEL_FINDING_MISMATCH;
}

static struct oriel_lane *lane_of(struct oriel_lanes *lanes, int pe) {
    for (size_t i = 0; i < lanes->count; i++)
        if (lanes->of[i].pe == pe) return &lanes->of[i];
    return NULL;
}

static void add_lane(struct oriel_lanes *lanes, int pe) {
    if (lanes->count < ORIEL_MOST_LANES && !lane_of(lanes, pe)) lanes->of[lanes->count++].pe = pe;
}

static void read_trail(struct oriel_lane *lane, uint64_t deadline_ns) {
    struct oriel_trail *trail = oriel_allocate(1, sizeof *trail);
    lane->is_known = oriel_trail_copy(lane->pe, trail) ||
                     (deadline_ns && oriel_remote_trail_copy(lane->pe, trail, deadline_ns));
    lane->lost_steps = oriel_trail_oldest(trail) > 0;
    for (uint64_t number = oriel_trail_oldest(trail); number < trail->length; number++)
        lane->steps[lane->count++].step = trail->steps[number % ORIEL_TRAIL_STEPS];
    free(trail);
}

static bool is_before(struct oriel_moment a, struct oriel_moment b) {
    return a.milestone != b.milestone ? a.milestone < b.milestone : a.epoch < b.epoch;
}

/* An earlier pass of a loop has the same stack. So a race's side goes by its milestone, and any
 * other is a call that has not returned, that a deadlocked PE polls with, or whose buffer was
 * freed. */
static bool is_side(const struct oriel_step *step, const struct oriel_finding *finding,
                    const struct oriel_side *side) {
    if (step->stack != side->stack) return false;
    if (finding->kind == ORIEL_FINDING_RACE)
        return step->moment.milestone <= side->moment.milestone;
    return step->unfinished || finding->kind == ORIEL_FINDING_DEADLOCK ||
           finding->kind == ORIEL_FINDING_USE_AFTER_FREE;
}

/* For a side that is in no trail: a load or a store, a call that was refused, or a very old one. */
static size_t insert_step(struct oriel_lane *lane, const struct oriel_finding *finding,
                          const struct oriel_side *side) {
    size_t at = lane->count;
    if (finding->kind == ORIEL_FINDING_RACE && side == finding->sides)
        while (at && !is_before(lane->steps[at - 1].step.moment, side->moment)) at--;
    struct oriel_step step = {.stack = side->stack, .calls = 1, .target = ORIEL_NO_TARGET};
    const char *routine = finding->kind == ORIEL_FINDING_RACE ? side->routine
                          : is_between_pes(finding)           ? "load"
                                                              : finding->routine;
    snprintf(step.routine, sizeof step.routine, "%s", routine);
    step.moment = side->moment;
    if (lane->count) {
        const struct oriel_step *near = &lane->steps[at ? at - 1 : 0].step;
        step.barriers =
            near->barriers + (at && near->kind == ORIEL_STEP_BARRIER && !near->unfinished);
    }
    memmove(lane->steps + at + 1, lane->steps + at, (lane->count++ - at) * sizeof *lane->steps);
    lane->steps[at] = (struct oriel_lane_step){.step = step};
    return at;
}

static void mark_side(struct oriel_lane *lane, const struct oriel_finding *finding, size_t index) {
    const struct oriel_side *side = &finding->sides[index];
    size_t at = lane->count;
    while (at && !is_side(&lane->steps[at - 1].step, finding, side)) at--;
    at = at ? at - 1 : insert_step(lane, finding, side);
    lane->steps[at].sides |= 1U << index;
}

static void show_around(struct oriel_lane *lane, size_t middle) {
    size_t first = middle > STEPS_BEFORE ? middle - STEPS_BEFORE : 0;
    for (size_t i = first; i <= middle + STEPS_AFTER && i < lane->count; i++)
        lane->steps[i].is_shown = true;
}

/* The barrier before a marked step is shown however long ago it was. */
static void choose_steps(struct oriel_lane *lane) {
    bool has_marks = false, wants_barrier = false;
    for (size_t i = lane->count; i--;) {
        if (wants_barrier && lane->steps[i].step.kind == ORIEL_STEP_BARRIER) {
            lane->steps[i].is_shown = true;
            wants_barrier = false;
        }
        if (!lane->steps[i].sides) continue;
        show_around(lane, i);
        has_marks = wants_barrier = true;
    }
    if (!has_marks && lane->count) show_around(lane, lane->count - 1);
}

struct oriel_lanes *oriel_lanes_of(const struct oriel_finding *finding) {
    struct oriel_lanes *lanes = oriel_allocate(1, sizeof *lanes);
    for (size_t i = 0; i < ORIEL_MOST_SIDES; i++) {
        const struct oriel_side *side = &finding->sides[i];
        if (oriel_side_exists(side)) add_lane(lanes, side->pe);
        if (side->waits_for_pe) add_lane(lanes, side->awaited_pe);
    }
    for (int pe = 0; is_between_pes(finding) && pe < oriel_runtime.job->npes; pe++)
        add_lane(lanes, pe);
    uint64_t deadline_ns = is_between_pes(finding) ? oriel_now_ns() + PATIENCE_NS : 0;
    for (size_t i = 0; i < lanes->count; i++) read_trail(&lanes->of[i], deadline_ns);
    for (size_t i = 0; i < ORIEL_MOST_SIDES; i++) {
        struct oriel_lane *lane = lane_of(lanes, finding->sides[i].pe);
        if (lane && oriel_side_exists(&finding->sides[i])) mark_side(lane, finding, i);
    }
    for (size_t i = 0; i < lanes->count; i++) choose_steps(&lanes->of[i]);
    return lanes;
}
