/* Finds a slot that is free on all members of a new team. */
#ifndef ORIEL_CORE_TEAM_IDS_H
#define ORIEL_CORE_TEAM_IDS_H

#include "core/team.h"

/* Collective over `parent`. Gives `team`, which is NULL on non-members, a slot from `first` up to
 * `end`, and a seat on the board if it can have one. Returns false on every PE if there is none. */
bool oriel_slot_claim(const struct oriel_call *call, struct oriel_team *parent,
                      struct oriel_team *team, int first, int end);
void oriel_slot_release(const struct oriel_team *team);
void oriel_slots_reset(void);

/* Whether all of the team's members share the board. */
bool oriel_fits_board(const struct oriel_team *team);

#endif
