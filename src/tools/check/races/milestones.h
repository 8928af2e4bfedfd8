/* The calls in which a PE has synchronized: collectives, waits, tests that held, and lock calls.
 * Its history keeps the latest of them, and each operation names the last one before it. They
 * decide no verdict, but tell a report where each side of a race was, and what it had waited for.
 */
#ifndef ORIEL_TOOLS_CHECK_RACES_MILESTONES_H
#define ORIEL_TOOLS_CHECK_RACES_MILESTONES_H

#include "tools/check/races/history.h"

/* The milestones that led up to an operation, latest first. */
struct oriel_approach {
    size_t count;
    struct oriel_milestone milestones[8];
};

/* The latest writes to a word, newest first, since the history was last cleared. Takes its lock. */
size_t oriel_flag_writes(const struct oriel_history *history, struct oriel_place place,
                         struct oriel_flag_write *writes, size_t room);

/* Adds the other PEs' writes to a word of this PE's, which the wait has read. */
void oriel_milestone_add_writes(struct oriel_milestone *wait, struct oriel_place place);

/* This PE has passed the milestone, in that call. Fills in the rest of it. */
void oriel_milestone_pass(struct oriel_milestone *milestone, const struct oriel_call *call);

/* From that number backwards, as far as the history remembers. Takes its lock. */
void oriel_milestones_read(const struct oriel_history *history, uint32_t number,
                           struct oriel_approach *approach);

static inline bool oriel_is_wait_on(const struct oriel_milestone *wait, struct oriel_place place) {
    return wait->kind == ORIEL_PASSED_WAIT && wait->place.segment == place.segment &&
           place.offset - wait->place.offset < wait->bytes;
}

/* The latest wait on that word, or NULL. */
const struct oriel_milestone *oriel_find_wait(const struct oriel_approach *approach,
                                              struct oriel_place place);

#endif
