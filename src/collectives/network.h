/* Collectives by MPI's point-to-point messages. Unlike MPI's own collectives these need no
 * communicator for a team or an active set, and they wait in Oriel's wait loop. */
#ifndef ORIEL_COLLECTIVES_NETWORK_H
#define ORIEL_COLLECTIVES_NETWORK_H

#include "base/call.h"
#include "base/group.h"
#include "base/limits.h"

/* A reduction goes round a ring if each member's share is this large, and otherwise by halving if
 * the whole vector is that large. */
enum { ORIEL_RING_SHARE_BYTES = 32 << 10, ORIEL_HALVING_BYTES = 256 << 10 };

void oriel_network_sync(const struct oriel_call *call, const struct oriel_group *group);

/* Member i's data goes to all + offsets[i], where offsets has one more entry for the end; with
 * NULL offsets every member gives `bytes`. */
void oriel_network_gather(const struct oriel_call *call, const struct oriel_group *group, char *all,
                          const void *mine, size_t bytes, const size_t *offsets);

/* Sends `bytes` to a member, and receives as many from it. */
void oriel_network_exchange(const struct oriel_call *call, const struct oriel_group *group,
                            int rank, const void *out, void *in, size_t bytes);

/* The most data that an all-to-all packs into one message. */
static inline size_t oriel_network_packed_bytes(void) { return oriel_limit(1 << 20, 256); }

/* One step of an all-to-all: sends the block for member `to`, and receives that of `from`. */
void oriel_network_exchange_blocks(const struct oriel_collective *c, int to, int from);

/* Any collective that moves data. Only a collect's dest need be symmetric. */
void oriel_network_collective(struct oriel_collective *collective);

#endif
