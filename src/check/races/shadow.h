/* Checks accesses to symmetric memory against its cells, and records them there. All of these
 * functions need the history's lock, and end the job if they find a race. */
#ifndef ORIEL_CHECK_RACES_SHADOW_H
#define ORIEL_CHECK_RACES_SHADOW_H

#include "check/races/history.h"

/* What to do about an incomplete write from the same line of the same PE: report it, stop so that
 * the caller can compare the bytes, or let it pass. */
enum oriel_repeats { ORIEL_REPEATS_RACE, ORIEL_REPEATS_STOP, ORIEL_REPEATS_HARMLESS };

struct oriel_shadow_access {
    oriel_access_id record;
    enum oriel_access_kind kind;
    bool at_target, by_owner;
    enum oriel_repeats repeats;
    int pe;
    struct oriel_place place;
    size_t block_bytes, blocks, stride;
};

void oriel_shadow_start(void);

/* Returns the number of bytes recorded: all, unless it stopped at a repeat. */
size_t oriel_shadow_check(const struct oriel_shadow_access *access);

/* This PE has read the word with a wait, a test, a lock or a fetching atomic. `waiter` is given
 * for a wait or a test, whose type must match that of atomics under way. */
void oriel_shadow_observe(int pe, struct oriel_place place, size_t bytes,
                          const struct oriel_site *waiter);

#endif
