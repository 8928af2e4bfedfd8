/* Traffic between hosts that software at the other end applies. A channel carries records over
 * MPI's sends and receives, and higher layers say what each kind of record does.
 *
 * - Records from one stream to one PE are applied in order, unless the channel is concurrent.
 * - A record is applied by its target, unless it allows a host-mate of the target to (bins.h).
 * - Records gather in a batch: a buffer that leaves in one or more messages, the last of which asks
 *   for an acknowledgement. That brings the replies, and returns the batch's credit (batch.h).
 * - A budget bounds the sender's memory, and credit the receiver's (credit.h).
 * - No record waits for another call: waits and the progress thread send what is buffered
 *   (aggregate.h).
 *
 * Any thread may make any call. Nothing is held across a wait, where a task may be suspended. */
#ifndef ORIEL_NET_CHANNEL_H
#define ORIEL_NET_CHANNEL_H

#include "base/call.h"
#include "net/bins.h"
#include "net/inbox.h"

/* The batches of a channel. A prompt one has more in a job with more PEs, up to the second limit.
 */
enum { ORIEL_BATCHES = 256, ORIEL_MOST_BATCHES = 1984 };

struct oriel_channel {
    struct oriel_inbox inbox; /* the caller fills in its public part */
    int credits;              /* the batches that may be under way to one PE */
    size_t budget;            /* no batch is opened while all together hold this many bytes */

    /* The rest is private. */
    size_t batch_bytes; /* a larger record gets a batch of its own size */
    size_t share;       /* the bytes that may be on their way to a PE without a grant */
    int most_batches;
    struct oriel_batch *batches;
    _Atomic uint64_t in_use[ORIEL_MOST_BATCHES / 64];
    _Atomic uint64_t opened;        /* numbers the batches */
    struct oriel_account *accounts; /* by PE */
    atomic_size_t bytes;
    atomic_uint sweeps;  /* varies which closed batches a poll tests */
    atomic_int stalled;  /* the senders that wait for a batch, and so keep their grants */
    atomic_bool starved; /* one of them needs the open batches to be closed */
};

enum oriel_urgency {
    ORIEL_SEND_LATER,  /* more records or a wait will follow */
    ORIEL_SEND_SOON,   /* at once, unless it is part of a burst */
    ORIEL_SEND_SIGNAL, /* like SOON, and its target is probably waiting for it */
    ORIEL_SEND_NOW,    /* at once, and no later record shares its acknowledgement */
};

/* A record on its way into a batch. */
struct oriel_outgoing {
    union {
        struct oriel_record record;
        struct oriel_word_record word;
    };
    int pe;
    enum oriel_applier applier;
    enum oriel_urgency urgency;
    size_t reply_bytes;
    const void *data; /* the bytes to copy, or the argument of `pack` if that is set */
    void (*pack)(const void *data, char *to);
};

void oriel_channel_start(struct oriel_channel *channel);

/* Call it only after all PEs have quieted their streams. */
void oriel_channel_stop(const struct oriel_call *call, struct oriel_channel *channel);

/* Both copy the record and its data into a batch. If no batch can be opened now, the first waits
 * and the second returns false. */
void oriel_channel_append(const struct oriel_call *call, struct oriel_channel *channel,
                          struct oriel_stream *stream, const struct oriel_outgoing *outgoing);
bool oriel_channel_try_append(struct oriel_channel *channel, struct oriel_stream *stream,
                              const struct oriel_outgoing *outgoing);

/* These wait until the stream's records to `pe`, or to ORIEL_ANY_PE, have been applied and their
 * replies are in. The second waits only for those that came before a fence, and the third only for
 * the batches that existed when oriel_channel_opened returned `opened`. */
void oriel_channel_quiet(const struct oriel_call *call, struct oriel_channel *channel,
                         struct oriel_stream *stream, int pe);
void oriel_channel_quiet_fenced(const struct oriel_call *call, struct oriel_channel *channel,
                                struct oriel_stream *stream, int pe);

void oriel_channel_quiet_up_to(const struct oriel_call *call, struct oriel_channel *channel,
                               struct oriel_stream *stream, int pe, uint64_t opened);

/* Sends what is buffered: all of it if the caller is `waiting`, and else what is overdue. Then
 * takes in acknowledgements. Says whether it sent anything. */
bool oriel_channel_advance(struct oriel_channel *channel, bool waiting);

/* Does what oriel_channel_advance does, and then applies the messages that have come. */
enum oriel_work oriel_channel_poll(struct oriel_channel *channel, bool waiting);

/* The first returns how many batches have been opened so far. The second says whether the first
 * `opened` batches have all been acknowledged; if not, the next poll closes those that are open.
 * Neither calls MPI. */
static inline uint64_t oriel_channel_opened(const struct oriel_channel *channel) {
    return channel->opened;
}
bool oriel_channel_settle(struct oriel_channel *channel, uint64_t opened);

/* Frees the memory of a stream that has no batch under way. */
void oriel_stream_release(struct oriel_stream *stream);

#endif
