#include "net/batch.h"

#include "base/clock.h"
#include "platform/platform.h"

enum { HEADER_BYTES = sizeof(struct oriel_message_header) };

_Static_assert((int)ORIEL_MOST_BATCHES < (int)ORIEL_CHANNEL_TAGS, "each batch has a reply tag");

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

struct oriel_batch *oriel_batch_next(struct oriel_channel *channel, int *index) {
    for (; *index < channel->most_batches; *index = (*index / 64 + 1) * 64) {
        uint64_t later = channel->in_use[*index / 64] >> *index % 64;
        if (!later) continue;
        *index += __builtin_ctzll(later) + 1;
        return &channel->batches[*index - 1];
    }
    return NULL;
}

static struct oriel_batch *claim(struct oriel_channel *channel) {
    for (int word = 0; word * 64 < channel->most_batches; word++)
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
    for (int index = 0; closed < enough && (batch = oriel_batch_next(channel, &index));)
        closed += batch->state == ORIEL_BATCH_CLOSED;
    return closed == enough && !channel->inbox.concurrent;
}

/* Takes a free batch and one of the receiver's credits, or neither. */
static struct oriel_batch *claim_for(struct oriel_channel *channel, int receiver) {
    struct oriel_account *account = &channel->accounts[receiver];
    /* Only closed batches count here, and those come back by themselves. */
    if (account->bytes >= oriel_credit_bytes(account, channel->share)) return NULL;
    bool has_credit = account->batches++ < channel->credits;
    struct oriel_batch *batch =
        has_credit && channel->bytes < channel->budget ? claim(channel) : NULL;
    if (batch) return batch;
    if (!(has_credit && batches_will_return(channel))) channel->starved = true;
    account->batches--;
    return NULL;
}

/* A PE's batches start small, and double whenever one fills up. All the open batches of a stream
 * leave half of the budget for those that are under way. */
static size_t room_for(const struct oriel_channel *channel, const struct oriel_stream *stream,
                       struct oriel_bin *bin, size_t bytes) {
    size_t bins = bin->shared ? (size_t)oriel_hosts.count : (size_t)stream->pace.fan_out + 1;
    size_t credit = oriel_credit_bytes(&channel->accounts[bin->receiver], channel->share);
    size_t most = smaller(smaller(channel->batch_bytes, channel->budget / 2 / bins), credit);
    if (!bin->room) bin->room = bin->shared ? most : channel->batch_bytes / 8;
    bin->room = larger(smaller(bin->room, most), channel->batch_bytes / 64);
    /* A large put leaves room for its signal, and for others to share its acknowledgement. */
    size_t for_large = larger(smaller(4 * bytes, most), bytes + sizeof(struct oriel_word_record));
    return larger(bin->room, for_large) / 8 * 8;
}

struct oriel_batch *oriel_batch_open(struct oriel_channel *channel, struct oriel_stream *stream,
                                     struct oriel_bin *bin, size_t bytes, bool alone) {
    struct oriel_batch *batch = claim_for(channel, bin->receiver);
    if (!batch) return NULL;
    alone |= bytes > channel->batch_bytes;
    batch->capacity = HEADER_BYTES + (alone ? bytes : room_for(channel, stream, bin, bytes));
    batch->buffer = oriel_buffer_take(batch->capacity);
    channel->bytes += batch->charged = batch->capacity;
    batch->used = HEADER_BYTES;
    batch->message = batch->reply_bytes = batch->short_path_end = 0;
    batch->most_reply_bytes = channel->batch_bytes;
    batch->receiver = bin->receiver;
    batch->sends = 0;
    atomic_store_explicit(&batch->bin, bin, memory_order_relaxed);
    atomic_store_explicit(&batch->number, ++channel->opened, memory_order_relaxed);
    atomic_store_explicit(&batch->first_fences, stream->fences, memory_order_relaxed);
    if (bin->batches++ == 0) stream->pace.fan_out++;
    stream->batches++;
    atomic_store_explicit(&batch->stream, stream, memory_order_release);
    atomic_store_explicit(&bin->batch, batch, memory_order_release);
    return batch;
}

void oriel_batch_try_redirect(struct oriel_channel *channel, struct oriel_batch *batch, int pe) {
    if (batch->sends > 0 || batch->bin->batches > 1 || batch->receiver == pe) return;
    channel->accounts[batch->receiver].batches--;
    channel->accounts[pe].batches++;
    batch->bin->receiver = batch->receiver = pe;
}

static void send_message(struct oriel_channel *channel, struct oriel_batch *batch,
                         struct oriel_message_header header) {
    char *message = batch->buffer + batch->message;
    *(struct oriel_message_header *)message = header;
    uint64_t start = oriel_now_ns();
    batch->requests[batch->sends++] =
        oriel_mpi_send(message, batch->used - batch->message, batch->receiver, channel->inbox.tag);
    oriel_aggregation_sent(&batch->stream->pace, &batch->bin->aggregation, start, oriel_now_ns());
    batch->short_path_end = 0;
}

static size_t grant_bytes(const struct oriel_batch *batch) {
    return batch->asks_for_credit ? sizeof(struct oriel_grant) : 0;
}

void oriel_batch_close(struct oriel_channel *channel, struct oriel_batch *batch) {
    struct oriel_account *account = &channel->accounts[batch->receiver];
    size_t under_way = atomic_fetch_add(&account->bytes, (uint32_t)batch->used) + batch->used;
    batch->asks_for_credit = under_way > channel->share / 2;
    int tag = channel->inbox.tag + 1 + (int)(batch - channel->batches);
    size_t bytes = grant_bytes(batch) + batch->reply_bytes;
    send_message(channel, batch,
                 (struct oriel_message_header){tag, (uint32_t)bytes, batch->asks_for_credit});
    batch->replies = oriel_buffer_take(bytes);
    batch->requests[batch->sends] = oriel_mpi_receive(batch->replies, bytes, batch->receiver, tag);
    channel->bytes += bytes;
    batch->charged += bytes;
    batch->bin->batch = NULL;
    oriel_batch_unlock(batch, ORIEL_BATCH_CLOSED);
}

/* An acknowledgement costs the receiver a send, so the batch stays open if it can. A stream that
 * scatters does ask for one, since only that frees its PEs to change bins. */
void oriel_batch_flush(struct oriel_channel *channel, struct oriel_batch *batch) {
    if (batch->reply_bytes > 0 || batch->sends == ORIEL_MESSAGES_A_BATCH - 1 ||
        batch->used > batch->capacity / 2 || batch->stream->pace.scatters || batch->bin->shared) {
        oriel_batch_close(channel, batch);
        return;
    }
    send_message(channel, batch, (struct oriel_message_header){0});
    batch->message = oriel_round_up(batch->used, HEADER_BYTES);
    batch->used = batch->message + HEADER_BYTES;
    oriel_batch_unlock(batch, ORIEL_BATCH_OPEN);
}

/* Only the last message can hold records that have replies. */
static void deliver_replies(const struct oriel_channel *channel, const struct oriel_batch *batch) {
    struct oriel_reply reply = {batch->replies + grant_bytes(batch), batch->receiver};
    const struct oriel_record *record = (void *)(batch->buffer + batch->message + HEADER_BYTES);
    for (; (const char *)record < batch->buffer + batch->used; record = oriel_record_after(record))
        if (channel->inbox.kinds[record->kind].complete)
            channel->inbox.kinds[record->kind].complete(record, &reply);
}

static void return_credit(struct oriel_channel *channel, const struct oriel_batch *batch) {
    struct oriel_account *account = &channel->accounts[batch->receiver];
    if (batch->asks_for_credit)
        oriel_credit_accept(account, channel->share,
                            ((const struct oriel_grant *)batch->replies)->bytes, batch->used);
    account->bytes -= (uint32_t)batch->used;
    if (--account->batches == 0 && account->extra_kib && !channel->stalled) account->extra_kib = 0;
    channel->bytes -= batch->charged;
}

bool oriel_batch_try_finish(struct oriel_channel *channel, struct oriel_batch *batch) {
    if (batch->state != ORIEL_BATCH_CLOSED || !oriel_batch_try_lock(batch, ORIEL_BATCH_CLOSED))
        return false;
    bool done = oriel_mpi_test(&batch->requests[batch->sends], NULL);
    if (!done || !oriel_mpi_test_all(batch->requests, batch->sends)) {
        oriel_batch_unlock(batch, ORIEL_BATCH_CLOSED);
        return false;
    }
    if (batch->reply_bytes > 0) deliver_replies(channel, batch);
    return_credit(channel, batch);
    oriel_buffer_give(batch->buffer);
    oriel_buffer_give(batch->replies);
    struct oriel_stream *stream = batch->stream;
    if (--batch->bin->batches == 0) stream->pace.fan_out--;
    stream->batches--;
    batch->stream = NULL;
    unclaim(channel, batch);
    return true;
}
