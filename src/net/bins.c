#include "net/bins.h"

#include "base/errors.h"
#include "base/limits.h"
#include "net/hosts.h"

#include <stdlib.h>

/* A stream to no more PEs than this, such as a 3-D stencil's, never depends on their host-mates. */
enum { FEW_TARGETS = 6 };

static struct oriel_bin *made_if_missing(struct oriel_stream *stream, struct oriel_bin **bin,
                                         struct oriel_bin initial) {
    if (*bin) return *bin;
    *bin = oriel_allocate_raw(sizeof **bin);
    **bin = initial;
    (*bin)->older = stream->newest_bin;
    return stream->newest_bin = *bin;
}

static struct oriel_bin *own_bin(struct oriel_stream *stream, int pe) {
    return made_if_missing(stream, &stream->own_bins[pe], (struct oriel_bin){.receiver = pe});
}

static void note_scattering(struct oriel_stream *stream, bool scatters) {
    atomic_store_explicit(&stream->pace.scatters, scatters, memory_order_relaxed);
    atomic_store_explicit(&stream->pace.crowded, scatters && oriel_job.crowded,
                          memory_order_relaxed);
}

static struct oriel_bin *shared_bin(struct oriel_stream *stream, int pe) {
    if (!stream->shared_bins)
        stream->shared_bins = (void *)oriel_allocate((size_t)oriel_hosts.count, sizeof(void *));
    struct oriel_bin *bin =
        made_if_missing(stream, &stream->shared_bins[oriel_hosts.by_pe[pe].host],
                        (struct oriel_bin){.shared = true});
    note_scattering(stream, true);
    if (bin->batches > 0) return bin;
    /* The bin starts anew, so the PEs that it had before are free to go elsewhere. */
    bin->receiver = pe;
    for (int mate = oriel_hosts.by_pe[pe].next; mate != pe; mate = oriel_hosts.by_pe[mate].next)
        if (stream->bin_of[mate] == bin) stream->bin_of[mate] = NULL;
    return bin;
}

static bool should_share(const struct oriel_stream *stream, int pe, bool continues) {
    const struct oriel_pace *pace = &stream->pace;
    return oriel_hosts.by_pe && oriel_hosts.by_pe[pe].host >= 0 && !stream->shuns_shared_bins &&
           (pace->scatters || pace->fan_out >= (int)oriel_limit(FEW_TARGETS, 0)) &&
           (continues || oriel_pace_in_burst(pace, oriel_now_ns()));
}

struct oriel_bin *oriel_bin_choose(struct oriel_stream *stream, int pe, enum oriel_applier applier,
                                   bool continues) {
    if (!stream->bin_of) {
        stream->own_bins = (void *)oriel_allocate((size_t)oriel_job.npes, sizeof(void *));
        stream->bin_of = (void *)oriel_allocate((size_t)oriel_job.npes, sizeof(void *));
    }
    struct oriel_bin *bin = stream->bin_of[pe];
    if (bin && bin->batches > 0) {
        /* This wait costs a round trip, so the stream then avoids shared bins for a while. That
         * also stops other threads from keeping the bin busy for ever. */
        if (bin->shared && applier == ORIEL_BY_TARGET) stream->shuns_shared_bins = true;
        return bin->shared && stream->shuns_shared_bins ? NULL : bin;
    }
    bool shares = applier == ORIEL_BY_ANY_MATE && should_share(stream, pe, continues);
    bin = shares ? shared_bin(stream, pe) : own_bin(stream, pe);
    atomic_store_explicit(&stream->bin_of[pe], bin, memory_order_release);
    return bin;
}

/* Each sender favors another of the host's PEs. Otherwise senders that all go through the PEs in
 * the same order would all choose the first. */
bool oriel_bin_prefers(int pe, enum oriel_applier applier) {
    const struct oriel_host_member *target = &oriel_hosts.by_pe[pe];
    return applier != ORIEL_BY_ANY_MATE || target->mate == oriel_job.pe % target->mates + 1;
}

void oriel_bins_start_afresh(struct oriel_stream *stream) {
    atomic_store_explicit(&stream->shuns_shared_bins, false, memory_order_relaxed);
    note_scattering(stream, false);
}

void oriel_bins_release(struct oriel_stream *stream) {
    for (struct oriel_bin *bin; (bin = stream->newest_bin); free(bin))
        stream->newest_bin = bin->older;
    free((void *)atomic_exchange(&stream->bin_of, NULL));
    free((void *)stream->own_bins);
    free((void *)stream->shared_bins);
    stream->own_bins = stream->shared_bins = NULL;
}
