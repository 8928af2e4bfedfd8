/* Collectives by MPI's point-to-point messages. Unlike MPI's own collectives these need no
 * communicator for a team or an active set, and they wait in Oriel's wait loop. */
#ifndef ORIEL_COLLECTIVES_NETWORK_H
#define ORIEL_COLLECTIVES_NETWORK_H

#include "base/call.h"
#include "base/group.h"

void oriel_network_sync(const struct oriel_call *call, const struct oriel_group *group);

/* Member i's data goes to all + offsets[i], where offsets has one more entry for the end; with
 * NULL offsets every member gives `bytes`. */
void oriel_network_gather(const struct oriel_call *call, const struct oriel_group *group, char *all,
                          const void *mine, size_t bytes, const size_t *offsets);

/* Any collective that moves data. Only a collect's dest need be symmetric. */
void oriel_network_collective(struct oriel_collective *collective);

#endif
