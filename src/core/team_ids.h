/* Finds an id that is free on all members of a new team. */
#ifndef ORIEL_CORE_TEAM_IDS_H
#define ORIEL_CORE_TEAM_IDS_H

#include "base/call.h"
#include "base/group.h"

/* Collective over `parent`. Gives `group`, which is NULL on non-members, an id from `first` up to
 * `end`, and an epoch past all earlier uses of that id. Returns false on every PE if there is none.
 */
bool oriel_team_id_claim(const struct oriel_call *call, struct oriel_group *parent,
                         struct oriel_group *group, int first, int end);
void oriel_team_id_release(const struct oriel_group *group);
void oriel_team_ids_reset(void);

#endif
