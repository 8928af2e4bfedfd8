/* The collective algorithms: in shared memory if a group's members are host-mates, and otherwise by
 * messages. They complete no put, and pass no hook. One thread at a time calls them on a group, and
 * they wait in the name of `call`. */
#ifndef ORIEL_COLLECTIVES_SELECT_H
#define ORIEL_COLLECTIVES_SELECT_H

#include "base/call.h"
#include "base/group.h"

/* Also makes this PE's earlier stores visible. */
void oriel_group_sync(const struct oriel_call *call, struct oriel_group *group);

/* Any collective that moves data. */
void oriel_group_collective(struct oriel_collective *collective);

/* The rest is for the library's own use, so the buffers need not be symmetric. */

/* Reduces at most 256 values in place. */
void oriel_group_agree(const struct oriel_call *call, struct oriel_group *group,
                       enum oriel_operator reduction, uint64_t *values, size_t count);

/* Whether `mine` is true on every member. */
bool oriel_group_all(const struct oriel_call *call, struct oriel_group *group, bool mine);

/* Gathers `bytes` from each member into `all`, in the order of their ranks. */
void oriel_group_gather(const struct oriel_call *call, struct oriel_group *group, void *all,
                        const void *mine, size_t bytes);

#endif
