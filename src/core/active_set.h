/* An active set becomes a team at its first use, so its collectives are as fast as a team's, and
 * need no pSync. */
#ifndef ORIEL_CORE_ACTIVE_SET_H
#define ORIEL_CORE_ACTIVE_SET_H

#include "core/team.h"

/* The team for an active set that holds this PE. `key` tells concurrent uses of one set apart. */
struct oriel_team *oriel_active_set_team(int start, int stride, int size, size_t key);

/* Collective, at an active set's first use: gives it an id if it can use shared memory. */
void oriel_active_set_prepare(const struct oriel_call *call, struct oriel_group *group);

void oriel_active_sets_stop(void);

#endif
