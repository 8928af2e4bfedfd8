/* Recognizes the usual mistakes behind a race, and says what cures each.
 *
 * A cure must never silence the checker and leave the bug. So none says to make a plain access
 * atomic, or to put a lock around it, without saying when that is right. Where the cause is not
 * known, the text says only what can go wrong. */
#ifndef ORIEL_TOOLS_CHECK_RACES_ADVICE_H
#define ORIEL_TOOLS_CHECK_RACES_ADVICE_H

#include "tools/check/races/race.h"

#include <stdio.h>

/* Adds lines to a report. May ask another host, so the caller must hold no lock. */
void oriel_advise_on_race(FILE *text, const struct oriel_race *race);

#endif
