/* Chooses the bin in which a record gathers, and so the PE that receives it.
 *
 * A stream has a bin for each PE that it uses, whose batches go to that PE. Once it scatters over
 * many PEs, it fills one shared bin for each host instead. Those batches go to one of the PEs that
 * they have records for, which applies all of them through shared memory.
 *
 * Order needs no sequence numbers. While a bin has batches under way, it keeps its receiver, and
 * its PEs stay with it. So all unacknowledged records for one PE follow one path through MPI. */
#ifndef ORIEL_NET_BINS_H
#define ORIEL_NET_BINS_H

#include "net/stream.h"

#include <stddef.h>

/* Who may apply a record. */
enum oriel_applier {
    ORIEL_BY_TARGET,
    ORIEL_BY_TARGET_IF_FREE, /* a host-mate will do, if that has earlier records for the target */
    ORIEL_BY_ANY_MATE,
};

struct oriel_bin {
    struct oriel_batch *_Atomic batch; /* the open one */
    atomic_int batches;                /* the open one, and those that are not yet acknowledged */
    bool shared;
    struct oriel_bin *older;
    /* The open batch's lock guards the rest. Without one, the stream's `opening` does. */
    int receiver;
    size_t room;     /* for records in its next batch; 0 before the first */
    uint64_t fences; /* the stream's count at the last record */
    struct oriel_aggregation aggregation;
};

/* The bin that took the stream's last record for `pe`, or NULL. */
static inline struct oriel_bin *oriel_bin_of(const struct oriel_stream *stream, int pe) {
    struct oriel_bin *_Atomic *bin_of = stream->bin_of;
    return bin_of ? bin_of[pe] : NULL;
}

/* The bin for the next record, or NULL if the PE's shared bin must be acknowledged first. The
 * caller holds the stream's `opening` lock. A record that `continues` a burst is not lone, however
 * long ago the last one came. */
struct oriel_bin *oriel_bin_choose(struct oriel_stream *stream, int pe, enum oriel_applier applier,
                                   bool continues);

/* Whether `pe` should receive its shared bin's batches, if the receiver can still be changed. */
bool oriel_bin_prefers(int pe, enum oriel_applier applier);

/* Notes a quiet, after which the stream may address other PEs in another pattern. */
void oriel_bins_start_afresh(struct oriel_stream *stream);

void oriel_bins_release(struct oriel_stream *stream);

#endif
