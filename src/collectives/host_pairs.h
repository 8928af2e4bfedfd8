/* An all-to-all in a group with a hierarchy. Host-mates copy their blocks directly. For each pair
 * of hosts, one member of each is the carrier. Small blocks all travel in one message between the
 * two carriers, and a large block goes straight from its sender to its receiver. */
#ifndef ORIEL_COLLECTIVES_HOST_PAIRS_H
#define ORIEL_COLLECTIVES_HOST_PAIRS_H

#include "base/call.h"

/* Packing and carrying this much takes about as long as sending one more message. */
enum { ORIEL_BYTES_WORTH_A_MESSAGE = 4096 };

/* With fewer other hosts than members on a host, the carriers work while the rest stand idle. So a
 * block must be this many times smaller to be packed. */
static inline size_t oriel_members_a_carrier(int members, int hosts) {
    return ((size_t)members - 1) / ((size_t)hosts * ((size_t)hosts - 1)) + 1;
}

/* A member's arguments, with the addresses at which this PE maps them. Strides count elements. */
struct oriel_alltoall_buffers {
    char *dest;
    const char *source;
    size_t dest_stride, source_stride;
};

/* `mates` has an entry for each member on this host. All of them must have entered the call, and
 * none may leave it before all have returned from this function. */
void oriel_alltoall_by_host_pairs(const struct oriel_collective *c,
                                  const struct oriel_alltoall_buffers *mates);

#endif
