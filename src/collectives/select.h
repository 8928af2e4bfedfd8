/* The collective algorithms, and the choice among them: shared memory if a group's members are all
 * host-mates, two levels if some are, and otherwise messages. All members choose alike, and get the
 * same bits from a reduction. The algorithms complete no put and pass no hook, and their errors
 * name `call`. Any thread may call them, but only one at a time on a group. */
#ifndef ORIEL_COLLECTIVES_SELECT_H
#define ORIEL_COLLECTIVES_SELECT_H

#include "base/call.h"
#include "base/group.h"

/* Whether the group can use shared memory, for which it needs an id. All members get the same
 * answer. */
bool oriel_group_can_share_memory(const struct oriel_group *group);

/* Call it once the group has its id, tag and epoch. Until then the group uses only messages. */
void oriel_group_choose_algorithms(struct oriel_group *group);

/* Frees what oriel_group_choose_algorithms allocated, and stores the group's last epoch in it. */
void oriel_group_close(struct oriel_group *group);

/* Returns once all members have called it. It also makes this PE's earlier stores visible. */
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
