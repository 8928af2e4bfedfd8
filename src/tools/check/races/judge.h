/* Takes an access to the history that holds its cells, and judges the suspects that come back. */
#ifndef ORIEL_TOOLS_CHECK_RACES_JUDGE_H
#define ORIEL_TOOLS_CHECK_RACES_JUDGE_H

#include "tools/check/races/shadow.h"

/* Records the access to that PE's memory, and reports its races. Fills in its record. */
void oriel_judge_access(int pe, struct oriel_shadow_access *access);

/* The same, but returns false at an incomplete write from the same line of this PE. The caller
 * compares the bytes, and goes on with ORIEL_PASS_OWN_WRITES or without. */
bool oriel_judge_until_repeat(int pe, struct oriel_shadow_access *access);

/* The caller has read a word of that PE. `waiter` is given for a wait or a test. */
void oriel_judge_observe(int pe, struct oriel_place place, size_t bytes,
                         const struct oriel_site *waiter);

/* Whether the caller knows that the put whose source this is has arrived. */
bool oriel_source_is_free(const struct oriel_operation *source);

#endif
