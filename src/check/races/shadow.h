/* Checks accesses to symmetric memory against its cells, and records them there. All of these
 * functions need the history's lock, and end the job if they find a race. */
#ifndef ORIEL_CHECK_RACES_SHADOW_H
#define ORIEL_CHECK_RACES_SHADOW_H

#include "check/races/history.h"

/* What to do on meeting an incomplete write from the same line of the same PE. */
enum oriel_repeats { ORIEL_REPEATS_RACE, ORIEL_REPEATS_ASK, ORIEL_REPEATS_HARMLESS };

struct oriel_touch {
    oriel_record_id record;
    enum oriel_use use;
    bool at_target, by_owner;
    enum oriel_repeats repeats;
    int pe;
    struct oriel_place place;
    size_t block_bytes, blocks, stride;
};

void oriel_shadow_start(void);

/* Returns the number of bytes recorded: all, unless it met a repeat that it was to ask about. */
size_t oriel_shadow_touch(const struct oriel_touch *touch);

/* This PE has read the word with a wait, a test, a lock or a fetching atomic. `waiter` is given
 * for a wait or a test, whose type must match that of atomics under way. */
void oriel_shadow_observe(int pe, struct oriel_place place, size_t bytes,
                          const struct oriel_site *waiter);

#endif
