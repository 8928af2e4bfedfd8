/* A source of ordered records on a channel, such as a context. Starts zeroed. */
#ifndef ORIEL_NET_STREAM_H
#define ORIEL_NET_STREAM_H

#include "base/spin_lock.h"
#include "net/aggregate.h"

#include <stdatomic.h>
#include <stdint.h>

struct oriel_stream {
    atomic_int batches; /* how many of its batches are not yet acknowledged */
    _Atomic uint64_t fences;
    struct oriel_pace pace;

    /* The rest belongs to bins.c. */
    struct oriel_bin *_Atomic *_Atomic bin_of; /* by PE: the bin that took its last record */
    struct oriel_bin **own_bins;               /* by PE */
    struct oriel_bin **shared_bins;            /* by host */
    struct oriel_bin *newest_bin;              /* starts a list of them all */
    atomic_bool shuns_shared_bins;             /* until the next quiet */
    struct oriel_spin_lock opening;            /* held to choose a bin and to open its batch */
};

static inline void oriel_stream_fence(struct oriel_stream *stream) { stream->fences++; }

#endif
