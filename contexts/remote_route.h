/* Which route a put or a get takes to a PE that shares no memory. These rules keep no state, so the
 * model that predicts time follows them too. */
#ifndef ORIEL_CONTEXTS_REMOTE_ROUTE_H
#define ORIEL_CONTEXTS_REMOTE_ROUTE_H

#include "base/call.h"
#include "net/records.h"

enum oriel_remote_route {
    ORIEL_REMOTE_CHANNEL = ORIEL_ROUTE_CHANNEL,
    ORIEL_REMOTE_WINDOW = ORIEL_ROUTE_WINDOW,
    ORIEL_REMOTE_BULK = ORIEL_ROUTES
};

/* A larger transfer, or a larger block of a strided one, is worth an MPI call of its own. */
enum { ORIEL_MAX_CHANNEL_BYTES = 8192 };

/* An RDMA adapter moves larger blocks fast enough one by one. */
enum { ORIEL_MAX_STREAMED_BYTES = 256 };

static inline bool oriel_is_streamable(const struct oriel_transfer *t) {
    return t->blocks == 1 && t->block_bytes <= ORIEL_MAX_STREAMED_BYTES &&
           (t->direction == ORIEL_PUT || t->mode == ORIEL_NONBLOCKING);
}

/* Up to this size, copying into a batch costs less than the further messages of a bulk transfer. A
 * blocking put would have to wait for those. */
static inline size_t oriel_most_copied_bytes(const struct oriel_transfer *t) {
    bool would_wait = t->direction == ORIEL_PUT && t->mode == ORIEL_BLOCKING;
    return would_wait ? ORIEL_MAX_RECORD_DATA : 32 << 10;
}

/* A job that `aggregates` `gathers` all transfers. Another does so in sessions and streams. */
static inline enum oriel_remote_route oriel_remote_route_of(const struct oriel_transfer *t,
                                                            bool aggregates, bool gathers) {
    /* Through a window, the data would cost a round trip before its signal could leave. */
    size_t most = t->signal ? ORIEL_MAX_RECORD_DATA : ORIEL_MAX_CHANNEL_BYTES;
    if (aggregates && t->block_bytes > most)
        return t->block_bytes <= oriel_most_copied_bytes(t) ? ORIEL_REMOTE_CHANNEL
                                                            : ORIEL_REMOTE_BULK;
    return (gathers || t->blocks > 1) && t->block_bytes <= most ? ORIEL_REMOTE_CHANNEL
                                                                : ORIEL_REMOTE_WINDOW;
}

#endif
