#include "tools/simulate/predict/batches.h"

#include "tools/common/runtime.h"
#include "tools/simulate/predict/cluster.h"
#include "tools/simulate/predict/figures.h"

#include <stdlib.h>

struct bin {
    struct oriel_aggregation aggregation;
    size_t unsent_bytes;
    int receiver;
    bool needs_answer, is_in_use;
    uint64_t fences, done_ns;
};

static struct stream {
    struct stream *next;
    const struct oriel_context *context;
    struct oriel_pace pace;
    uint64_t fences;
    bool has_unsent;
    int *hosts_in_use, fan_out; /* since the last quiet */
    struct bin bins[];          /* by host */
} * streams;

static struct stream *stream_of(const struct oriel_context *context) {
    struct stream *stream = streams;
    while (stream && stream->context != context) stream = stream->next;
    if (stream) return stream;
    size_t npes = (size_t)oriel_runtime.job->npes;
    stream = oriel_allocate(1, sizeof *stream + npes * sizeof *stream->bins);
    stream->hosts_in_use = oriel_allocate(npes, sizeof(int));
    stream->context = context;
    stream->next = streams;
    return streams = stream;
}

static struct bin *bin_of(struct stream *stream, int pe) {
    int host = oriel_cluster[pe].host;
    struct bin *bin = &stream->bins[host];
    if (bin->is_in_use) return bin;
    bin->is_in_use = true;
    stream->hosts_in_use[stream->fan_out++] = host;
    stream->pace.fan_out = stream->fan_out;
    return bin;
}

/* Returns when the message has been received. The latency includes both ends' overhead. */
static uint64_t send_bin(struct stream *stream, struct bin *bin, uint64_t *now_ns) {
    uint64_t overhead_ns = oriel_whole_ns(oriel_figures.overhead);
    uint64_t latency_ns = oriel_whole_ns(oriel_figures.latency), began_ns = *now_ns;
    uint64_t queued_until_ns = oriel_cluster_serve(bin->receiver, overhead_ns, began_ns);
    uint64_t arrival_ns = queued_until_ns - overhead_ns + latency_ns;
    arrival_ns += oriel_cluster_attention_ns(bin->receiver, arrival_ns, bin->needs_answer);
    *now_ns += overhead_ns;
    oriel_aggregation_sent(&stream->pace, &bin->aggregation, began_ns, *now_ns);
    bin->unsent_bytes = 0;
    bin->needs_answer = false;
    bin->done_ns = oriel_later(bin->done_ns, arrival_ns + latency_ns);
    return arrival_ns;
}

/* The progress thread has sent such records by now, while the program computed. */
static void send_if_overdue(struct stream *stream, struct bin *bin, uint64_t *now_ns) {
    if (!oriel_aggregation_overdue(&stream->pace, &bin->aggregation, *now_ns)) return;
    uint64_t done_ns = bin->done_ns;
    send_bin(stream, bin, now_ns);
    bin->done_ns = done_ns;
}

static bool leaves_now(struct stream *stream, struct bin *bin, enum oriel_urgency urgency,
                       uint64_t now_ns) {
    bool notifies = urgency == ORIEL_SEND_SIGNAL || bin->fences != stream->fences;
    bin->fences = stream->fences;
    if (urgency == ORIEL_SEND_NOW || bin->unsent_bytes >= ORIEL_MAX_RECORD_DATA) return true;
    return urgency != ORIEL_SEND_LATER &&
           oriel_aggregation_add(&stream->pace, &bin->aggregation, now_ns, notifies);
}

/* The origin, the links and the target work on a record's data side by side. */
uint64_t oriel_batches_add(const struct oriel_simulated_record *record, uint64_t *now_ns) {
    const struct oriel_figures *f = &oriel_figures;
    struct stream *stream = stream_of(record->context);
    struct bin *bin = bin_of(stream, record->pe);
    int me = oriel_runtime.job->pe;
    send_if_overdue(stream, bin, now_ns);
    double copy_ns = (double)(record->bytes + record->reply_bytes) / f->copy;
    uint64_t served_ns =
        oriel_later(oriel_cluster_carry(me, record->pe, record->bytes, *now_ns),
                    oriel_cluster_serve(record->pe, oriel_whole_ns(f->apply + copy_ns), *now_ns));
    uint64_t replied_ns = served_ns;
    if (record->reply_bytes) {
        replied_ns = oriel_cluster_carry(record->pe, me, record->reply_bytes, *now_ns);
        oriel_cluster[me].owed_ns += oriel_whole_ns((double)record->reply_bytes / f->copy);
    }
    *now_ns += oriel_whole_ns(f->issue + (double)record->bytes / f->copy);

    uint64_t latency_ns = oriel_whole_ns(f->latency);
    uint64_t arrival_ns = oriel_later(served_ns, *now_ns) + latency_ns;
    bin->receiver = record->pe;
    bin->unsent_bytes += record->bytes;
    bin->needs_answer |= record->reply_bytes > 0;
    stream->has_unsent = true;
    if (leaves_now(stream, bin, record->urgency, *now_ns))
        arrival_ns = oriel_later(arrival_ns, send_bin(stream, bin, now_ns));
    if (record->reply_bytes) arrival_ns = oriel_later(arrival_ns, replied_ns + latency_ns);
    bin->done_ns = oriel_later(bin->done_ns, arrival_ns + latency_ns);
    return arrival_ns;
}

void oriel_batches_note_completion(const struct oriel_context *context, int pe, uint64_t done_ns) {
    struct bin *bin = bin_of(stream_of(context), pe);
    bin->done_ns = oriel_later(bin->done_ns, done_ns);
}

void oriel_batches_fence(const struct oriel_context *context) { stream_of(context)->fences++; }

void oriel_batches_send_all(uint64_t *now_ns) {
    for (struct stream *stream = streams; stream; stream = stream->next) {
        for (int i = 0; stream->has_unsent && i < stream->fan_out; i++) {
            struct bin *bin = &stream->bins[stream->hosts_in_use[i]];
            send_if_overdue(stream, bin, now_ns);
            oriel_aggregation_wait(&stream->pace, &bin->aggregation, *now_ns);
            if (bin->unsent_bytes) send_bin(stream, bin, now_ns);
        }
        stream->has_unsent = false;
    }
}

uint64_t oriel_batches_quiet(const struct oriel_context *context, int pe, uint64_t now_ns) {
    for (struct stream *stream = streams; stream; stream = stream->next) {
        if (context && stream->context != context) continue;
        if (pe >= 0) now_ns = oriel_later(now_ns, stream->bins[oriel_cluster[pe].host].done_ns);
        while (pe < 0 && stream->fan_out > 0) {
            struct bin *bin = &stream->bins[stream->hosts_in_use[--stream->fan_out]];
            now_ns = oriel_later(now_ns, bin->done_ns);
            bin->is_in_use = false;
        }
    }
    return now_ns;
}

void oriel_batches_forget(const struct oriel_context *context) {
    for (struct stream **link = &streams, *stream; (stream = *link);) {
        if (context && stream->context != context) {
            link = &stream->next;
            continue;
        }
        *link = stream->next;
        free(stream->hosts_in_use);
        free(stream);
    }
}
