/* Frees the records and states that no cell leads to. */
#ifndef ORIEL_TOOLS_CHECK_RACES_GARBAGE_H
#define ORIEL_TOOLS_CHECK_RACES_GARBAGE_H

#include "tools/check/races/history.h"

/* Needs the history's lock. If too much is still in use, forgets it all and sets `lost`. What is
 * forgotten counts as ordered before all that follows, so that can hide a race but invents none. */
void oriel_collect_garbage(const struct oriel_history *history);

#endif
