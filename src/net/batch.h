/* A batch's life: it is opened in a bin, sent in one or more messages, closed, and finished when
 * its acknowledgement has come. The short path at the end of this file is for any layer; the rest
 * is for channel.c. */
#ifndef ORIEL_NET_BATCH_H
#define ORIEL_NET_BATCH_H

#include "net/channel.h"
#include "net/hosts.h"

enum { ORIEL_MESSAGES_A_BATCH = ORIEL_MOST_TESTED };

/* A batch that is not in use stays locked. */
enum oriel_batch_state { ORIEL_BATCH_LOCKED, ORIEL_BATCH_OPEN, ORIEL_BATCH_CLOSED };

struct oriel_batch {
    _Alignas(64) _Atomic enum oriel_batch_state state;
    atomic_bool recently_used; /* if false, a poll need not lock the batch */
    bool asks_for_credit;
    /* A quiet reads these four without the lock. */
    struct oriel_bin *_Atomic bin;
    struct oriel_stream *_Atomic stream;
    _Atomic uint64_t number, first_fences;

    char *buffer, *replies;
    size_t capacity, used;
    size_t short_path_end; /* `capacity` while records wait to be sent, and otherwise 0 */
    size_t reply_bytes, most_reply_bytes;
    size_t charged; /* against the channel's budget */
    size_t message; /* where the unsent message starts */
    int receiver, sends;
    /* The sends, and after them the receive of the acknowledgement. */
    struct oriel_request requests[ORIEL_MESSAGES_A_BATCH + 1];
};

static inline bool oriel_batch_try_lock(struct oriel_batch *batch, enum oriel_batch_state from) {
    return atomic_compare_exchange_strong_explicit(&batch->state, &from, ORIEL_BATCH_LOCKED,
                                                   memory_order_acquire, memory_order_relaxed);
}

static inline void oriel_batch_unlock(struct oriel_batch *batch, enum oriel_batch_state to) {
    atomic_store_explicit(&batch->state, to, memory_order_release);
}

static inline bool oriel_batch_has_unsent(const struct oriel_batch *batch) {
    return batch->used > batch->message + sizeof(struct oriel_message_header);
}

/* What the batch's records for `pe` must give as their `mate`. */
static inline uint8_t oriel_batch_mate(const struct oriel_batch *batch, int pe) {
    return batch->bin->shared ? oriel_hosts.by_pe[pe].mate : 0;
}

/* Locks the open batch that takes the stream's records for `pe`. Returns NULL if there is none, or
 * if another thread has it. */
ORIEL_INLINE struct oriel_batch *oriel_batch_lock_open(struct oriel_stream *stream, int pe) {
    const struct oriel_bin *bin = oriel_bin_of(stream, pe);
    struct oriel_batch *batch = bin ? bin->batch : NULL;
    if (!batch || !oriel_batch_try_lock(batch, ORIEL_BATCH_OPEN)) return NULL;
    if (batch->bin == stream->bin_of[pe]) return batch;
    oriel_batch_unlock(batch, ORIEL_BATCH_OPEN); /* it has been finished and reused meanwhile */
    return NULL;
}

/* The next batch in use from `*index` on, or NULL. */
struct oriel_batch *oriel_batch_next(struct oriel_channel *channel, int *index);

/* Opens a batch in a bin that has none, for a record of `bytes` that may have to travel `alone`.
 * Returns it locked, or NULL if credit or memory has run out. */
struct oriel_batch *oriel_batch_open(struct oriel_channel *channel, struct oriel_stream *stream,
                                     struct oriel_bin *bin, size_t bytes, bool alone);

/* The next three take a locked batch. The first gives a shared bin another receiver, unless some
 * of its records are under way. The second sends what is buffered, and may leave the batch open.
 * The third sends the last message, even an empty one. Those two unlock the batch. */
void oriel_batch_try_redirect(struct oriel_channel *channel, struct oriel_batch *batch, int pe);
void oriel_batch_flush(struct oriel_channel *channel, struct oriel_batch *batch);
void oriel_batch_close(struct oriel_channel *channel, struct oriel_batch *batch);

/* If the batch is closed and acknowledged, delivers its replies and frees it. */
bool oriel_batch_try_finish(struct oriel_channel *channel, struct oriel_batch *batch);

/* The short path, which reads no clock and calls nothing. It only adds to a message that is already
 * waiting to leave, in a quick burst with no fence. It returns a locked batch with room for a
 * record of `bytes`, or NULL if the caller must use oriel_channel_append. The caller writes the
 * record at oriel_batch_end, and then calls oriel_batch_commit. */
ORIEL_INLINE struct oriel_batch *oriel_batch_reserve(struct oriel_stream *stream, int pe,
                                                     size_t bytes, size_t reply_bytes,
                                                     enum oriel_applier applier) {
    struct oriel_batch *batch =
        oriel_pace_skips_clock(&stream->pace) ? oriel_batch_lock_open(stream, pe) : NULL;
    if (!batch) return NULL;
    const struct oriel_bin *bin = batch->bin;
    /* A batch's first request for a reply may have to leave at once. */
    bool replies_fit =
        reply_bytes == 0 ||
        (batch->reply_bytes > 0 && batch->reply_bytes + reply_bytes <= batch->most_reply_bytes);
    if (batch->used + bytes <= batch->short_path_end && replies_fit &&
        bin->fences == stream->fences && (applier != ORIEL_BY_TARGET || !bin->shared))
        return batch;
    oriel_batch_unlock(batch, ORIEL_BATCH_OPEN);
    return NULL;
}

static inline void *oriel_batch_end(const struct oriel_batch *batch) {
    return batch->buffer + batch->used;
}

static inline void oriel_batch_commit(struct oriel_batch *batch, size_t bytes, size_t reply_bytes) {
    batch->used += bytes;
    batch->reply_bytes += reply_bytes;
    oriel_batch_unlock(batch, ORIEL_BATCH_OPEN);
}

#endif
