/* Tells a long stream of small operations from lone ones. On RDMA, a lone one is best left to the
 * network, which needs nothing of its target, but a stream is far faster on the channel.
 *
 * Threads may lose each other's updates here, which only changes when a stream is noticed. */
#ifndef ORIEL_CONTEXTS_STREAMING_H
#define ORIEL_CONTEXTS_STREAMING_H

#include "base/clock.h"
#include "net/aggregate.h"

/* This many operations that follow each other closely begin a stream. */
enum { ORIEL_OPERATIONS_TO_STREAM = 32 };

/* One for each context. Starts zeroed. */
struct oriel_streaming {
    atomic_bool on;
    atomic_uint operations; /* since the last quiet or pause */
    atomic_uint doubt;      /* grows with each operation of a stream that does not follow closely */
    _Atomic uint64_t ended_ns, took_ns; /* of the last operation that was timed */
};

/* Whether a small operation that came now would be part of a stream. */
static inline bool oriel_is_streaming(const struct oriel_streaming *s) {
    enum { LONG_PAUSE_NS = 5000000 };
    return s->on && (int64_t)(oriel_now_ns() - s->ended_ns) < LONG_PAUSE_NS;
}

/* Call these around each small operation that does not wait for an answer, once its route has been
 * chosen. The first returns the argument of the second. */
uint64_t oriel_streaming_before(struct oriel_streaming *s, const struct oriel_pace *pace);
void oriel_streaming_after(struct oriel_streaming *s, uint64_t began_ns);

/* What follows a quiet is lone until it has proved to be a stream again. */
static inline void oriel_streaming_reset(struct oriel_streaming *s) {
    atomic_store_explicit(&s->on, false, memory_order_relaxed);
    atomic_store_explicit(&s->operations, 0, memory_order_relaxed);
}

#endif
