/* Collectives on teams: through the host's shared memory if all members map it, else by messages.
 */
#ifndef ORIEL_COLLECTIVES_SELECT_H
#define ORIEL_COLLECTIVES_SELECT_H

#include "core/team.h"

/* Performs an oriel_collective. */
void oriel_collective_perform(struct oriel_call *call);

/* For the library's own use: these pass no hook, and wait in the name of `call`. */
void oriel_team_sync(const struct oriel_call *call, struct oriel_team *team);

/* Completes the default context's operations, then syncs. */
void oriel_team_barrier(const struct oriel_call *call, struct oriel_team *team);

/* Reduces at most 256 values in place. They need not be symmetric. */
void oriel_team_agree(const struct oriel_call *call, struct oriel_team *team,
                      enum oriel_operator reduction, uint64_t *values, size_t count);

/* Whether `mine` is true on every member. */
bool oriel_team_all(const struct oriel_call *call, struct oriel_team *team, bool mine);

/* Gathers `bytes` from each member into `all`, in team order. Neither need be symmetric. */
void oriel_team_gather(const struct oriel_call *call, struct oriel_team *team, void *all,
                       const void *mine, size_t bytes);

#endif
