/* A source of ordered records on a channel, such as a context. Starts zeroed. */
#ifndef ORIEL_NET_STREAM_H
#define ORIEL_NET_STREAM_H

#include "net/aggregate.h"

#include <stdatomic.h>
#include <stdint.h>

struct oriel_stream {
    struct oriel_bin *_Atomic bins;
    atomic_int batches; /* how many of its batches are not yet acknowledged */
    _Atomic uint64_t fences;
    struct oriel_pace pace;
};

static inline void oriel_stream_fence(struct oriel_stream *stream) { stream->fences++; }

#endif
