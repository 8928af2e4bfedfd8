/* Large puts and gets as sends into receives that are posted at the final address. Where the target
 * must call MPI for a window's transfer too, as over TCP, that saves copies and round trips.
 *
 * - A record on the operations channel asks the target to post its half, so every PE needs a
 *   progress thread. A put ends with an acknowledgement, and a get when its data is in.
 * - Transfers keep no order, with each other or with other routes. Callers wait to enforce one.
 * - Only a caller that has too many transfers under way waits to start another.
 *
 * Any thread may make any call. Nothing is held across a wait, where a task may be suspended. */
#ifndef ORIEL_NET_BULK_H
#define ORIEL_NET_BULK_H

#include "base/call.h"
#include "base/progress.h"

#include <stdatomic.h>

/* A source of transfers, such as a context. Starts zeroed. */
struct oriel_bulk_owner {
    atomic_int unfinished;
    _Atomic uint64_t fences;
};

/* Call it after the operations channel has started. */
void oriel_bulk_start(void);

/* Call the first when all owners have been quieted, and the second after a barrier. */
void oriel_bulk_drain(const struct oriel_call *call);
void oriel_bulk_stop(const struct oriel_call *call);

/* Starts a contiguous transfer. A blocking one returns when its local buffer is free or filled. */
void oriel_bulk_transfer(struct oriel_bulk_owner *owner, const struct oriel_transfer *transfer);

static inline void oriel_bulk_fence(struct oriel_bulk_owner *owner) {
    if (owner->unfinished > 0) owner->fences++;
}

/* These wait until the owner's transfers to `pe`, or to ORIEL_ANY_PE, are complete. The second
 * waits only for those that came before a fence. */
void oriel_bulk_quiet(const struct oriel_call *call, const struct oriel_bulk_owner *owner, int pe);
void oriel_bulk_quiet_fenced(const struct oriel_call *call, const struct oriel_bulk_owner *owner,
                             int pe);

/* Moves this PE's transfers on, and those that it serves. */
enum oriel_work oriel_bulk_poll(void);

#endif
