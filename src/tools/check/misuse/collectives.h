/* Calls that a team makes together: collectives, heap calls, team calls and finalization. Before
 * each, the members compare what they were asked to do. That works across hosts. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_COLLECTIVES_H
#define ORIEL_TOOLS_CHECK_MISUSE_COLLECTIVES_H

#include "base/call.h"
#include "base/group.h"
#include "base/list.h"

#include <stdatomic.h>

/* One of those calls that this PE is in. */
struct oriel_open_collective {
    struct oriel_link link;
    const struct oriel_call *call;
    struct oriel_group *group;
    atomic_bool all_arrived;
};

/* Returns once all members have arrived with the same call. Ends the job if they differ. */
void oriel_collective_open(struct oriel_open_collective *open);
void oriel_collective_close(struct oriel_open_collective *open);

/* The group for whose members the call is still waiting, or NULL. */
const struct oriel_group *oriel_collective_waiting_on(const struct oriel_call *call);

/* Remembers a heap call that did nothing, which may explain the next mismatch. */
void oriel_collective_skipped(const struct oriel_call *call);

/* Such as "SHMEM_TEAM_WORLD" or "the team of PEs 0, 2, 4". */
char *oriel_group_name(const struct oriel_group *group);

#endif
