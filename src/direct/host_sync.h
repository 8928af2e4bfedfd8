/* Barriers among host-mates, in memory that they share. With each barrier, every member can publish
 * a small contribution for the others to read, which is all that a small collective needs. */
#ifndef ORIEL_DIRECT_HOST_SYNC_H
#define ORIEL_DIRECT_HOST_SYNC_H

#include "base/call.h"
#include "base/group.h"

enum { ORIEL_CONTRIBUTION_BYTES = 4096 - 32 };

/* Small data shares a cache line with the flag that announces it. */
struct oriel_contribution {
    _Alignas(128) _Atomic uint64_t step;
    size_t bytes;
    struct oriel_place place; /* where the data lies if it does not fit here */
    _Alignas(16) char data[ORIEL_CONTRIBUTION_BYTES];
};

static inline bool oriel_fits_contribution(size_t bytes) {
    return bytes <= ORIEL_CONTRIBUTION_BYTES;
}

/* `memory` is oriel_host_sync_bytes() of zeroes that all of the host's PEs map, or NULL. Stopping
 * unmaps it. */
size_t oriel_host_sync_bytes(void);
void oriel_host_sync_start(void *memory);
void oriel_host_sync_stop(void);

/* Whether all members share that memory. The other calls take only such groups. */
bool oriel_host_sync_serves(const struct oriel_group *group);

/* Returns this PE's contribution to the group's next barrier, with its size set to `bytes`. */
struct oriel_contribution *oriel_next_contribution(const struct oriel_group *group, size_t bytes);

/* Returns once every member has come. Their contributions last until this PE's next barrier. */
void oriel_host_barrier(const struct oriel_call *call, struct oriel_group *group);
const struct oriel_contribution *oriel_contribution_of(const struct oriel_group *group, int rank);

/* A barrier in two halves, between which rank 0 works for the whole group. The first half returns
 * to rank 0 once every member has come, and to the others at once. The second returns once rank 0
 * has called it. Rank 0 may write its contribution between the two. */
void oriel_host_arrive(const struct oriel_call *call, struct oriel_group *group);
void oriel_host_release(const struct oriel_call *call, const struct oriel_group *group);
struct oriel_contribution *oriel_current_contribution(const struct oriel_group *group, int rank);

/* A barrier, and a local copy that fills the time while the other members arrive. */
void oriel_host_barrier_copying(const struct oriel_call *call, struct oriel_group *group,
                                void *dest, const void *source, size_t bytes);

#endif
