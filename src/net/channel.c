#include "net/channel.h"

#include "base/errors.h"
#include "base/limits.h"
#include "base/wait.h"
#include "direct/access.h"
#include "net/aggregate.h"

#include <stdlib.h>

enum { MESSAGES_A_BATCH = 16, HEADER_BYTES = sizeof(struct oriel_message_header) };

_Static_assert((int)ORIEL_BATCHES <= (int)ORIEL_CHANNEL_TAGS - 1, "each batch has a reply tag");

/* Holds a stream's open batch for one PE. If there are more PEs than bins, several share a bin, and
 * a record for one of them closes the batch of another. */
struct oriel_bin {
    struct oriel_batch *_Atomic batch;
    struct oriel_aggregation aggregation; /* guarded by that batch's lock */
    uint64_t fences; /* the stream's count of fences at the last record; guarded by the same lock */
};

enum state { LOCKED, OPEN, CLOSED }; /* a batch that is not in use stays locked */

struct oriel_batch {
    _Alignas(64) _Atomic enum state state;
    /* A quiet reads these four without the lock. */
    struct oriel_stream *_Atomic stream;
    atomic_int pe;
    _Atomic uint64_t number, first_fences;
    atomic_bool recently_used; /* if false, a poll need not lock the batch */

    struct oriel_bin *bin;
    char *buffer, *replies;
    size_t capacity, used, reply_bytes;
    size_t message; /* where the unsent message starts */
    int sends;
    struct oriel_request acknowledgement, send_requests[MESSAGES_A_BATCH];
};

static bool try_lock(struct oriel_batch *batch, enum state from) {
    return atomic_compare_exchange_strong_explicit(&batch->state, &from, LOCKED,
                                                   memory_order_acquire, memory_order_relaxed);
}

static void unlock(struct oriel_batch *batch, enum state to) {
    atomic_store_explicit(&batch->state, to, memory_order_release);
}

/* The next batch in use from `*index` on, or NULL. */
static struct oriel_batch *next_in_use(struct oriel_channel *channel, int *index) {
    for (; *index < ORIEL_BATCHES; *index = (*index / 64 + 1) * 64) {
        uint64_t later = channel->in_use[*index / 64] >> *index % 64;
        if (!later) continue;
        *index += __builtin_ctzll(later) + 1;
        return &channel->batches[*index - 1];
    }
    return NULL;
}

static struct oriel_batch *claim(struct oriel_channel *channel) {
    for (int word = 0; word < ORIEL_BATCHES / 64; word++)
        for (uint64_t used = channel->in_use[word]; ~used;) {
            int first_free = word * 64 + __builtin_ctzll(~used);
            if (first_free >= channel->most_batches) return NULL;
            if (atomic_compare_exchange_weak(&channel->in_use[word], &used, used | (used + 1)))
                return &channel->batches[first_free];
        }
    return NULL;
}

static void unclaim(struct oriel_channel *channel, struct oriel_batch *batch) {
    ptrdiff_t index = batch - channel->batches;
    channel->in_use[index / 64] &= ~(UINT64_C(1) << index % 64);
}

/* Whether a sender that got no batch can simply wait for a closed one to be acknowledged. The
 * alternative is to close the open batches, which would leave a stream over many PEs with one
 * record in each. Waiting is unsafe where records run handlers, since a handler may never
 * return. */
static bool batches_will_return(struct oriel_channel *channel) {
    int closed = 0, enough = channel->most_batches / 8;
    const struct oriel_batch *batch;
    for (int index = 0; closed < enough && (batch = next_in_use(channel, &index));)
        closed += batch->state == CLOSED;
    return closed == enough && !channel->inbox.concurrent;
}

/* Returns a locked batch, or NULL if there is none to be had now. */
static struct oriel_batch *open_batch(struct oriel_channel *channel, struct oriel_stream *stream,
                                      struct oriel_bin *bin, int pe, size_t room) {
    bool has_credit = channel->under_way[pe]++ < channel->credits;
    bool allowed = has_credit && channel->bytes < channel->budget;
    struct oriel_batch *batch = allowed ? claim(channel) : NULL, *none = NULL;
    if (!batch && !(has_credit && batches_will_return(channel))) channel->starved = true;
    if (!batch || !atomic_compare_exchange_strong(&bin->batch, &none, batch)) {
        if (batch) unclaim(channel, batch);
        channel->under_way[pe]--;
        return NULL;
    }
    batch->capacity = HEADER_BYTES + room;
    batch->buffer = oriel_buffer_take(batch->capacity);
    channel->bytes += batch->capacity;
    batch->bin = bin;
    batch->used = HEADER_BYTES;
    batch->message = batch->reply_bytes = 0;
    batch->sends = 0;
    atomic_store_explicit(&batch->pe, pe, memory_order_relaxed);
    atomic_store_explicit(&batch->number, ++channel->opened, memory_order_relaxed);
    atomic_store_explicit(&batch->first_fences, stream->fences, memory_order_relaxed);
    stream->batches++;
    batch->stream = stream;
    return batch;
}

static bool has_unsent(const struct oriel_batch *batch) {
    return batch->used > batch->message + HEADER_BYTES;
}

static void send_message(struct oriel_channel *channel, struct oriel_batch *batch, int reply_tag) {
    char *message = batch->buffer + batch->message;
    *(struct oriel_message_header *)message =
        (struct oriel_message_header){reply_tag, (uint32_t)batch->reply_bytes};
    uint64_t start = oriel_now_ns();
    batch->send_requests[batch->sends++] =
        oriel_mpi_send(message, batch->used - batch->message, batch->pe, channel->inbox.tag);
    oriel_aggregation_sent(&batch->stream->pace, &batch->bin->aggregation, start, oriel_now_ns());
}

/* Sends the last message, even an empty one, and unlocks the batch. */
static void close_batch(struct oriel_channel *channel, struct oriel_batch *batch) {
    int tag = channel->inbox.tag + 1 + (int)(batch - channel->batches);
    send_message(channel, batch, tag);
    batch->replies = oriel_buffer_take(batch->reply_bytes);
    batch->acknowledgement = oriel_mpi_receive(batch->replies, batch->reply_bytes, batch->pe, tag);
    batch->bin->batch = NULL;
    unlock(batch, CLOSED);
}

/* Sends what is buffered, and unlocks the batch. An acknowledgement costs the target a send, so
 * the batch stays open if it can. */
static void flush(struct oriel_channel *channel, struct oriel_batch *batch) {
    if (batch->reply_bytes > 0 || batch->sends == MESSAGES_A_BATCH - 1 ||
        batch->used > batch->capacity / 2) {
        close_batch(channel, batch);
        return;
    }
    send_message(channel, batch, 0);
    batch->message = oriel_round_up(batch->used, HEADER_BYTES);
    batch->used = batch->message + HEADER_BYTES;
    unlock(batch, OPEN);
}

/* Only the last message can hold records that have replies. */
static void deliver_replies(const struct oriel_channel *channel, const struct oriel_batch *batch) {
    struct oriel_reply reply = {batch->replies, batch->pe};
    const struct oriel_record *record = (void *)(batch->buffer + batch->message + HEADER_BYTES);
    for (; (const char *)record < batch->buffer + batch->used; record = oriel_record_after(record))
        if (channel->inbox.kinds[record->kind].complete)
            channel->inbox.kinds[record->kind].complete(record, &reply);
}

static bool try_finish(struct oriel_channel *channel, struct oriel_batch *batch) {
    if (batch->state != CLOSED || !try_lock(batch, CLOSED)) return false;
    bool done = oriel_mpi_test(&batch->acknowledgement, NULL);
    for (int i = 0; done && i < batch->sends; i++)
        done = oriel_mpi_test(&batch->send_requests[i], NULL);
    if (!done) {
        unlock(batch, CLOSED);
        return false;
    }
    if (batch->reply_bytes > 0) deliver_replies(channel, batch);
    oriel_buffer_give(batch->buffer);
    oriel_buffer_give(batch->replies);
    channel->bytes -= batch->capacity + batch->reply_bytes;
    channel->under_way[batch->pe]--;
    batch->stream->batches--;
    batch->stream = NULL;
    unclaim(channel, batch);
    return true;
}

static struct oriel_bin *bin_of(const struct oriel_channel *channel, struct oriel_stream *stream,
                                int pe) {
    int index = pe & (channel->bins - 1);
    struct oriel_bin *bins = stream->bins;
    if (!bins) {
        int count = oriel_job.npes < channel->bins ? oriel_job.npes : channel->bins;
        struct oriel_bin *mine = oriel_allocate((size_t)count, sizeof *mine);
        if (atomic_compare_exchange_strong(&stream->bins, &bins, mine)) return &mine[index];
        free(mine);
    }
    return &bins[index];
}

/* A locked batch with room for the record, or NULL. */
static struct oriel_batch *batch_for(struct oriel_channel *channel, struct oriel_stream *stream,
                                     const struct oriel_outgoing *out, size_t bytes) {
    struct oriel_bin *bin = bin_of(channel, stream, out->pe);
    struct oriel_batch *batch = bin->batch;
    if (batch) {
        if (!try_lock(batch, OPEN)) return NULL;
        if (batch->bin != bin) { /* it has been finished and opened again since */
            unlock(batch, OPEN);
            return NULL;
        }
        if (batch->pe == out->pe && batch->used + bytes <= batch->capacity &&
            batch->reply_bytes + out->reply_bytes <= channel->batch_bytes &&
            out->urgency != ORIEL_SEND_NOW)
            return batch;
        close_batch(channel, batch);
    }
    bool alone = out->urgency == ORIEL_SEND_NOW || bytes > channel->batch_bytes;
    return open_batch(channel, stream, bin, out->pe, alone ? bytes : channel->batch_bytes);
}

bool oriel_channel_try_append(struct oriel_channel *channel, struct oriel_stream *stream,
                              const struct oriel_outgoing *out) {
    size_t bytes = oriel_record_bytes(out->record.data_bytes);
    struct oriel_batch *batch = batch_for(channel, stream, out, bytes);
    if (!batch) return false;

    struct oriel_bin *bin = batch->bin;
    uint64_t fences = stream->fences;
    struct oriel_record *record = (void *)(batch->buffer + batch->used);
    memset(batch->buffer + batch->used + bytes - 8, 0, 8); /* the padding is sent too */
    *record = out->record;
    record->after_fence = bin->fences != fences;
    bin->fences = fences;
    if (out->pack)
        out->pack(out->data, (char *)(record + 1));
    else if (record->data_bytes > 0)
        oriel_direct_copy(record + 1, out->data, record->data_bytes);
    batch->used += bytes;
    batch->reply_bytes += out->reply_bytes;
    if (out->reply_bytes > 0) channel->bytes += out->reply_bytes;
    atomic_store_explicit(&batch->recently_used, true, memory_order_relaxed);

    /* Send the first non-blocking get or fetch at once even if puts came just before it, so that it
     * overlaps the caller's computing. */
    bool first_request = out->urgency == ORIEL_SEND_SOON && out->reply_bytes > 0 &&
                         batch->reply_bytes == out->reply_bytes &&
                         batch->used > HEADER_BYTES + bytes;
    bool notifies = record->after_fence || out->urgency == ORIEL_SEND_SIGNAL || first_request;
    bool due = oriel_aggregation_add(&stream->pace, &bin->aggregation, oriel_now_ns(), notifies);
    if (batch->used == batch->capacity)
        close_batch(channel, batch);
    else if (due && out->urgency != ORIEL_SEND_LATER)
        flush(channel, batch);
    else
        unlock(batch, OPEN);
    return true;
}

struct appending {
    struct oriel_channel *channel;
    struct oriel_stream *stream;
    const struct oriel_outgoing *outgoing;
};

static bool appended(void *state) {
    const struct appending *a = state;
    return oriel_channel_try_append(a->channel, a->stream, a->outgoing);
}

void oriel_channel_append(const struct oriel_call *call, struct oriel_channel *channel,
                          struct oriel_stream *stream, const struct oriel_outgoing *outgoing) {
    oriel_wait_for(call, appended, &(struct appending){channel, stream, outgoing});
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
           batch->first_fences < a->fences && (a->pe == ORIEL_ANY_PE || a->pe == batch->pe);
}

static bool all_acknowledged(void *state) {
    const struct awaited *a = state;
    bool all = true;
    struct oriel_batch *batch;
    for (int index = 0; (batch = next_in_use(a->channel, &index));) {
        if (!is_awaited(batch, a)) continue;
        if (batch->state == OPEN && try_lock(batch, OPEN)) {
            oriel_aggregation_wait(&batch->stream->pace, &batch->bin->aggregation, oriel_now_ns());
            close_batch(a->channel, batch);
        }
        /* On a concurrent channel, finishing a batch runs handlers, which only a poller may do. */
        if (all && !a->channel->inbox.concurrent) try_finish(a->channel, batch);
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
    if (!(batch->recently_used || starved) || !try_lock(batch, OPEN)) return false;
    const struct oriel_pace *pace = &batch->stream->pace;
    struct oriel_aggregation *aggregation = &batch->bin->aggregation;
    bool due = has_unsent(batch) &&
               (waiting || oriel_aggregation_overdue(pace, aggregation, oriel_now_ns()));
    if (waiting || due) {
        oriel_aggregation_wait(pace, aggregation, oriel_now_ns());
        atomic_store_explicit(&batch->recently_used, false, memory_order_relaxed);
    }
    if (starved)
        close_batch(channel, batch);
    else if (due)
        flush(channel, batch);
    else
        unlock(batch, OPEN);
    return starved || due;
}

bool oriel_channel_advance(struct oriel_channel *channel, bool waiting) {
    enum { FAILED_TESTS = 2 }; /* each test polls MPI, so most are skipped after this many */
    bool starved = channel->starved && atomic_exchange(&channel->starved, false), worked = false;
    int failures = 0;
    struct oriel_batch *batch;
    for (int index = 0; (batch = next_in_use(channel, &index));) {
        if (batch->state != CLOSED)
            worked |= send_if_due(channel, batch, waiting, starved);
        else if (failures < FAILED_TESTS || batch->number % 16 == channel->sweeps % 16)
            failures += !try_finish(channel, batch);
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
    for (int index = 0; (batch = next_in_use(channel, &index));) {
        if (!batch->stream || batch->number > opened) continue;
        channel->starved = true;
        return false;
    }
    return true;
}

void oriel_channel_start(struct oriel_channel *channel) {
    channel->batch_bytes = oriel_limit(32 << 10, 256);
    channel->most_batches = (int)oriel_limit(ORIEL_BATCHES, 8);
    channel->bins = (int)oriel_limit(128, 2); /* must be a power of two */
    channel->inbox.most_unsent_bytes = oriel_limit(2 << 20, 1);
    channel->batches = oriel_allocate_aligned(ORIEL_BATCHES, sizeof *channel->batches);
    channel->under_way = oriel_allocate((size_t)oriel_job.npes, sizeof *channel->under_way);
}

static bool drained(void *inbox) { return oriel_inbox_drained(inbox); }

void oriel_channel_stop(const struct oriel_call *call, struct oriel_channel *channel) {
    oriel_wait_for_mpi(call, drained, &channel->inbox);
    oriel_mpi_stop_listening(&channel->inbox.listener);
    oriel_buffers_release();
    free(channel->batches);
    free((void *)channel->under_way);
}

void oriel_stream_release(struct oriel_stream *stream) {
    free(atomic_exchange(&stream->bins, NULL));
}
