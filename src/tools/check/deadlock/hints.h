/* Looks for the usual reasons why a flag never gets its value, in what the race detector remembers
 * of the writes to it. These ask no other host, and say nothing of what they cannot see. */
#ifndef ORIEL_TOOLS_CHECK_DEADLOCK_HINTS_H
#define ORIEL_TOOLS_CHECK_DEADLOCK_HINTS_H

#include "tools/check/deadlock/wait_graph.h"

#include <stdio.h>

/* Goes on with a sentence about a word of this PE's, by saying who wrote it last. */
void oriel_print_writers(FILE *text, struct oriel_place place);

/* These give the entry a hint, unless it has a better one. */
void oriel_hint_at_word(struct oriel_blocked_pe *entry, const struct oriel_awaited_word *word);
void oriel_hint_at_plain_loads(struct oriel_blocked_pe *entry);

#endif
