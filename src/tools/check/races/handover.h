/* Advice on races in which data is handed over behind a flag. These are rules of advice.c: each
 * prints its advice and returns true, if the race has its shape with the sides in these roles. */
#ifndef ORIEL_TOOLS_CHECK_RACES_HANDOVER_H
#define ORIEL_TOOLS_CHECK_RACES_HANDOVER_H

#include "tools/check/races/race.h"

#include <stdio.h>

/* The race is on the flag itself. */
bool oriel_clears_flag_late(FILE *text, const struct oriel_race *race,
                            const struct oriel_race_side *clearer,
                            const struct oriel_race_side *setter);

/* The race is on the data. */
bool oriel_hands_over_wrongly(FILE *text, const struct oriel_race *race,
                              const struct oriel_race_side *sender,
                              const struct oriel_race_side *receiver);

#endif
