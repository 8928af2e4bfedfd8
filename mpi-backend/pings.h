/* Waiting for one-sided operations in Oriel's wait loop instead of inside MPI.
 *
 * A thread that is in a flush serves no other PE, and on MPICH it keeps all other threads out of
 * MPI too. So a long flush is preceded by a ping: a tiny get that follows the earlier operations to
 * their target and back. Little is then left for the flush, which alone guarantees completion. */
#ifndef ORIEL_MPI_BACKEND_PINGS_H
#define ORIEL_MPI_BACKEND_PINGS_H

#include "base/call.h"
#include "base/limits.h"
#include "mpi-backend/targets.h"

/* Transfers of this many bytes take so long that a ping adds next to nothing. */
static inline size_t oriel_bulk_bytes(void) { return oriel_limit(1 << 20, 4 << 10); }

/* A blocking get of at most ORIEL_MAX_MESSAGE bytes that waits in the wait loop. */
void oriel_get_by_request(const struct oriel_call *call, int window, int pe, size_t offset,
                          void *dest, size_t bytes);

void oriel_ping(const struct oriel_call *call, int window, int pe);

/* Counts a transfer that MPI has been given. Each time the window's count passes
 * oriel_bulk_bytes, the transfer's target is marked as needing a ping. */
void oriel_pings_count(int window, int pe, size_t bytes);

/* Pings the PE if it is marked. */
void oriel_ping_if_marked(const struct oriel_call *call, int window, int pe);

/* Pings each marked PE among `targets`, or with NULL each marked PE. */
void oriel_ping_all_marked(const struct oriel_call *call, int window,
                           const struct oriel_targets *targets);

#endif
