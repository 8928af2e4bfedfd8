#include "net/channel.h"

#include "base/errors.h"
#include "base/limits.h"
#include "base/wait.h"
#include "net/batch.h"

#include <stdlib.h>

struct appending {
    struct oriel_channel *channel;
    struct oriel_stream *stream;
    const struct oriel_outgoing *out;
    bool stops_when_full; /* give up after closing a full batch, so that the caller can poll */
    bool continues;       /* the record follows a batch that a burst has filled */
};

static bool takes(const struct oriel_batch *batch, const struct oriel_outgoing *out, size_t bytes) {
    return batch->used + bytes <= batch->capacity &&
           batch->reply_bytes + out->reply_bytes <= batch->most_reply_bytes &&
           out->urgency != ORIEL_SEND_NOW &&
           (out->applier != ORIEL_BY_TARGET || !batch->bin->shared);
}

/* Locks the PE's open batch if that takes the record, and otherwise closes it. */
static struct oriel_batch *lock_or_close(struct appending *a, size_t bytes) {
    struct oriel_batch *batch = oriel_batch_lock_open(a->stream, a->out->pe);
    if (!batch || takes(batch, a->out, bytes)) return batch;
    if (batch->used + bytes > batch->capacity && oriel_batch_has_unsent(batch)) {
        batch->bin->room *= 2;
        a->continues = true;
    }
    oriel_batch_close(a->channel, batch);
    return NULL;
}

/* A locked batch with room for the record, or NULL. */
static struct oriel_batch *batch_for(struct appending *a, size_t bytes) {
    const struct oriel_outgoing *out = a->out;
    for (int attempt = 0; attempt < 3; attempt++) { /* to join a bin, close its batch, open one */
        struct oriel_batch *batch = lock_or_close(a, bytes);
        if (batch || (a->continues && a->stops_when_full)) return batch;
        oriel_spin_lock(&a->stream->opening);
        struct oriel_bin *bin = oriel_bin_choose(a->stream, out->pe, out->applier, a->continues);
        bool opens = bin && !bin->batch;
        if (opens)
            batch =
                oriel_batch_open(a->channel, a->stream, bin, bytes, out->urgency == ORIEL_SEND_NOW);
        oriel_spin_unlock(&a->stream->opening);
        if (!bin) a->channel->starved = true;
        if (!bin || opens) return batch;
    }
    return NULL;
}

/* Returns whether the record is the bin's first after a fence. */
static bool write_record(struct oriel_batch *batch, const struct oriel_outgoing *out,
                         size_t bytes) {
    struct oriel_bin *bin = batch->bin;
    uint64_t fences = batch->stream->fences;
    struct oriel_record record = out->record, *to = oriel_batch_end(batch);
    record.mate = oriel_batch_mate(batch, out->pe);
    record.after_fence = bin->fences != fences;
    bin->fences = fences;
    oriel_record_write(to, record, out->pack ? NULL : out->data);
    if (out->pack) out->pack(out->data, (char *)(to + 1));
    batch->used += bytes;
    batch->reply_bytes += out->reply_bytes;
    batch->short_path_end = batch->capacity;
    atomic_store_explicit(&batch->recently_used, true, memory_order_relaxed);
    return record.after_fence;
}

static bool appended(void *state) {
    struct appending *a = state;
    const struct oriel_outgoing *out = a->out;
    size_t bytes = oriel_size_of_record(&out->record);
    struct oriel_batch *batch = batch_for(a, bytes);
    if (!batch) return false;
    if (batch->bin->shared && oriel_bin_prefers(out->pe, out->applier))
        oriel_batch_try_redirect(a->channel, batch, out->pe);

    /* Send the first non-blocking get or fetch at once even if puts came just before it, so that it
     * overlaps the caller's computing. */
    bool first_request = out->urgency == ORIEL_SEND_SOON && out->reply_bytes > 0 &&
                         batch->reply_bytes == 0 && !batch->bin->shared &&
                         batch->used > sizeof(struct oriel_message_header);
    bool after_fence = write_record(batch, out, bytes);
    bool notifies = after_fence || out->urgency == ORIEL_SEND_SIGNAL || first_request;
    bool due =
        oriel_aggregation_add(&a->stream->pace, &batch->bin->aggregation, oriel_now_ns(), notifies);
    if (batch->used == batch->capacity) {
        if (out->urgency != ORIEL_SEND_NOW) batch->bin->room *= 2;
        oriel_batch_close(a->channel, batch);
    } else if (due && out->urgency != ORIEL_SEND_LATER && (notifies || !a->continues)) {
        oriel_batch_flush(a->channel, batch);
    } else {
        oriel_batch_unlock(batch, ORIEL_BATCH_OPEN);
    }
    return true;
}

bool oriel_channel_try_append(struct oriel_channel *channel, struct oriel_stream *stream,
                              const struct oriel_outgoing *outgoing) {
    return appended(&(struct appending){.channel = channel, .stream = stream, .out = outgoing});
}

void oriel_channel_append(const struct oriel_call *call, struct oriel_channel *channel,
                          struct oriel_stream *stream, const struct oriel_outgoing *outgoing) {
    struct appending a = {channel, stream, outgoing, .stops_when_full = channel->inbox.prompt};
    if (appended(&a)) return;
    channel->stalled++;
    if (a.continues && a.stops_when_full) {
        /* A long stream serves others between its batches. That is cheaper than having the progress
         * thread take its core, and MPI needs the polls to move large messages. */
        oriel_progress_catch_up();
        oriel_pace_resume(&stream->pace, oriel_now_ns());
    }
    a.stops_when_full = false;
    oriel_wait_for(call, appended, &a);
    channel->stalled--;
}

struct awaited {
    struct oriel_channel *channel;
    const struct oriel_stream *stream;
    int pe;
    uint64_t last_number; /* later batches come from other threads, and are not awaited */
    uint64_t fences;      /* batches opened after this many fences are not awaited */
};

static bool is_awaited(const struct oriel_batch *batch, const struct awaited *a) {
    return batch->stream == a->stream && batch->number <= a->last_number &&
           batch->first_fences < a->fences &&
           (a->pe == ORIEL_ANY_PE || batch->bin == oriel_bin_of(a->stream, a->pe));
}

static bool all_acknowledged(void *state) {
    const struct awaited *a = state;
    bool all = true;
    struct oriel_batch *batch;
    for (int index = 0; (batch = oriel_batch_next(a->channel, &index));) {
        if (!is_awaited(batch, a)) continue;
        if (batch->state == ORIEL_BATCH_OPEN && oriel_batch_try_lock(batch, ORIEL_BATCH_OPEN)) {
            oriel_aggregation_wait(&batch->stream->pace, &batch->bin->aggregation, oriel_now_ns());
            oriel_batch_close(a->channel, batch);
        }
        /* On a concurrent channel, finishing a batch runs handlers, which only a poller may do. */
        if (all && !a->channel->inbox.concurrent) oriel_batch_try_finish(a->channel, batch);
        all &= !is_awaited(batch, a);
    }
    return all;
}

static void quiet(const struct oriel_call *call, struct awaited awaited) {
    if (awaited.stream->batches == 0) return;
    oriel_wait_loop(call, all_acknowledged, &awaited, !awaited.channel->inbox.concurrent);
}

void oriel_channel_quiet(const struct oriel_call *call, struct oriel_channel *channel,
                         struct oriel_stream *stream, int pe) {
    quiet(call, (struct awaited){channel, stream, pe, channel->opened, UINT64_MAX});
    if (pe == ORIEL_ANY_PE) oriel_bins_start_afresh(stream);
}

void oriel_channel_quiet_fenced(const struct oriel_call *call, struct oriel_channel *channel,
                                struct oriel_stream *stream, int pe) {
    quiet(call, (struct awaited){channel, stream, pe, channel->opened, stream->fences});
}

void oriel_channel_quiet_up_to(const struct oriel_call *call, struct oriel_channel *channel,
                               struct oriel_stream *stream, int pe, uint64_t opened) {
    quiet(call, (struct awaited){channel, stream, pe, opened, UINT64_MAX});
}

/* Returns whether it sent anything. */
static bool send_if_due(struct oriel_channel *channel, struct oriel_batch *batch, bool waiting,
                        bool starved) {
    if (!(batch->recently_used || starved) || !oriel_batch_try_lock(batch, ORIEL_BATCH_OPEN))
        return false;
    struct oriel_pace *pace = &batch->stream->pace;
    struct oriel_aggregation *aggregation = &batch->bin->aggregation;
    bool due = oriel_batch_has_unsent(batch) &&
               (waiting || oriel_aggregation_overdue(pace, aggregation, oriel_now_ns()));
    if (waiting || due) {
        oriel_aggregation_wait(pace, aggregation, oriel_now_ns());
        atomic_store_explicit(&batch->recently_used, false, memory_order_relaxed);
    }
    if (starved)
        oriel_batch_close(channel, batch);
    else if (due)
        oriel_batch_flush(channel, batch);
    else
        oriel_batch_unlock(batch, ORIEL_BATCH_OPEN);
    return starved || due;
}

bool oriel_channel_advance(struct oriel_channel *channel, bool waiting) {
    enum { FAILED_TESTS = 2 }; /* each test polls MPI, so most are skipped after this many */
    bool starved = channel->starved && atomic_exchange(&channel->starved, false), worked = false;
    int failures = 0;
    struct oriel_batch *batch;
    for (int index = 0; (batch = oriel_batch_next(channel, &index));) {
        if (batch->state != ORIEL_BATCH_CLOSED)
            worked |= send_if_due(channel, batch, waiting, starved);
        else if (failures < FAILED_TESTS || batch->number % 16 == channel->sweeps % 16)
            failures += !oriel_batch_try_finish(channel, batch);
    }
    if (failures > 0) channel->sweeps++;
    return worked;
}

enum oriel_work oriel_channel_poll(struct oriel_channel *channel, bool waiting) {
    bool sent = oriel_channel_advance(channel, waiting);
    enum oriel_work work = oriel_inbox_poll(&channel->inbox);
    return work == ORIEL_IDLE && sent ? ORIEL_WORKED : work;
}

bool oriel_channel_settle(struct oriel_channel *channel, uint64_t opened) {
    const struct oriel_batch *batch;
    for (int index = 0; (batch = oriel_batch_next(channel, &index));) {
        if (!batch->stream || batch->number > opened) continue;
        channel->starved = true;
        return false;
    }
    return true;
}

/* What every sender may have on its way to a PE without asking. */
static size_t share_of(size_t allowance) {
    size_t senders = (size_t)oriel_job.npes - 1;
    size_t least = oriel_limit(8 << 10, 256), share = allowance / (senders > 2 ? senders : 2);
    return !allowance ? SIZE_MAX : share > least ? share : least;
}

void oriel_channel_start(struct oriel_channel *channel) {
    int wanted =
        channel->inbox.prompt && oriel_job.npes > ORIEL_BATCHES ? oriel_job.npes : ORIEL_BATCHES;
    channel->most_batches =
        (int)oriel_limit(wanted < ORIEL_MOST_BATCHES ? wanted : ORIEL_MOST_BATCHES, 8);
    channel->batch_bytes = oriel_limit(64 << 10, 512);
    channel->share = share_of(channel->inbox.allowance);
    channel->inbox.most_unsent_bytes = oriel_limit(2 << 20, 1);
    channel->batches =
        oriel_allocate_aligned((size_t)channel->most_batches, sizeof *channel->batches);
    channel->accounts = oriel_allocate((size_t)oriel_job.npes, sizeof *channel->accounts);
}

static bool drained(void *inbox) { return oriel_inbox_drained(inbox); }

void oriel_channel_stop(const struct oriel_call *call, struct oriel_channel *channel) {
    oriel_wait_for_mpi(call, drained, &channel->inbox);
    oriel_mpi_stop_listening(&channel->inbox.listener);
    oriel_buffers_release();
    free(channel->batches);
    free(channel->accounts);
}

void oriel_stream_release(struct oriel_stream *stream) { oriel_bins_release(stream); }
