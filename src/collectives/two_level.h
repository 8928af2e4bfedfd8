/* Collectives for a group with a hierarchy: shared memory within each host, and messages between
 * hosts. */
#ifndef ORIEL_COLLECTIVES_TWO_LEVEL_H
#define ORIEL_COLLECTIVES_TWO_LEVEL_H

#include "base/call.h"
#include "base/group.h"

void oriel_two_level_sync(const struct oriel_call *call, struct oriel_group *group);

/* Any collective that moves data. Only the leaders send, except in scans and all-to-all. A
 * reduction's buffers need not be symmetric if they fit an oriel_contribution. */
void oriel_two_level_collective(struct oriel_collective *collective);

#endif
