/* Warns of a PE's number in a team that is used where the routine takes its number in the world. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_TEAM_NUMBERS_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_TEAM_NUMBERS_H

#include "base/call.h"

/* After a team has been made, and before one is destroyed. */
void oriel_team_numbers_note(const struct oriel_team_call *call);
void oriel_team_numbers_stop(void);

void oriel_team_numbers_check(struct oriel_site site, const struct oriel_target *target);

#endif
