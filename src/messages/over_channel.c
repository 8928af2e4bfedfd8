/* Messages between hosts, and everywhere under ORIEL_DIRECT=off. They have a channel of their own,
 * so that a handler which waits holds up no put.
 *
 * A lone message leaves at once. Those of a burst gather in a bundle for each target, which leaves
 * when it is full or at a later poll. Each bundle is a batch by itself, so several threads can run
 * handlers at once, and its acknowledgement carries the replies.
 *
 * The channel's own batching cannot do this, since it reserves room for each record's reply, and
 * any message may get the largest. Here a bundle's messages share that room. If it runs out, the
 * target hands back the messages that have not run, and they are sent again in smaller bundles. */
#include "base/clock.h"
#include "base/errors.h"
#include "base/job.h"
#include "base/limits.h"
#include "base/progress_thread.h"
#include "base/wait.h"
#include "messages/backlog.h"
#include "messages/bundle.h"
#include "messages/handlers.h"
#include "messages/transports.h"
#include "net/channel.h"

#include <stdlib.h>

enum {
    REPLY_ROOM = 2 * SHMEMX_AM_MAX_PAYLOAD,
    LARGEST_BUNDLE = 32 << 10,
    SMALLEST_BUNDLE = 2 << 10,
    BYTES_FOR_ALL_TARGETS = 4 << 20,
    FIRST_MOST_MESSAGES = 64,
    PAUSE_NS = 20000, /* a longer gap between two messages ends a burst */
    SENT_ALONE = 4,   /* a burst's first messages, which gain little by waiting for others */
    POLL_SENDS_BELOW =
        4, /* with more bundles under way, the target is behind, so more may gather */
};

struct target {
    _Alignas(64) struct oriel_spin_lock lock; /* guards the next two, and changes to `count` */
    char *bundle;
    size_t used;
    atomic_uint count;
    atomic_uint most_messages; /* follows how many replies fit into an acknowledgement */
    atomic_int under_way;
};

static struct target *targets;
static size_t bundle_bytes;
static atomic_int gathering; /* how many targets have unsent messages */
static _Atomic uint64_t begun, handed_back;
static _Atomic uint64_t last_message_ns;
static atomic_int burst; /* the messages since the last pause, up to SENT_ALONE */

static void run_handlers(const struct oriel_record *record, struct oriel_reply *out) {
    const struct oriel_bundle *messages = (const void *)(record + 1);
    const char *next = (const char *)(messages + 1);
    const char *last_room = out->next + REPLY_ROOM - oriel_entry_bytes(SHMEMX_AM_MAX_PAYLOAD);
    struct oriel_bundle *replies = (void *)out->next;
    *replies = (struct oriel_bundle){0};
    out->next += sizeof *replies;
    struct oriel_delivery delivery = {.pe = out->pe};
    for (; replies->handled < messages->count && out->next <= last_room; replies->handled++) {
        delivery.message = oriel_entry_read(&next);
        delivery.long_reply = out->next + sizeof(struct oriel_bundle_entry);
        delivery.reply.id = 0;
        oriel_handlers_run(&delivery);
        if (!delivery.reply.id) continue;
        out->next += oriel_entry_write(out->next, delivery.reply);
        replies->count++;
    }
}

static void take_back(const struct oriel_bundle *messages, unsigned handled, int pe) {
    const char *next = (const char *)(messages + 1);
    for (unsigned i = 0; i < messages->count; i++) {
        struct oriel_message message = oriel_entry_read(&next);
        if (i >= handled) oriel_backlog_add(message, pe);
    }
    handed_back++;
}

static void run_replies(const struct oriel_record *record, struct oriel_reply *in) {
    const struct oriel_bundle *messages = (const void *)(record + 1), *replies = (void *)in->next;
    const char *next = (const char *)(replies + 1);
    for (unsigned i = 0; i < replies->count; i++)
        oriel_handlers_run(
            &(struct oriel_delivery){.message = oriel_entry_read(&next), .pe = in->pe});
    struct target *target = &targets[in->pe];
    if (replies->handled < messages->count) {
        target->most_messages = replies->handled;
        take_back(messages, replies->handled, in->pe);
    } else if (messages->count >= target->most_messages && next - in->next < REPLY_ROOM / 4) {
        target->most_messages = 2 * messages->count;
    }
    target->under_way--;
}

static struct oriel_channel channel = {
    .inbox = {.tag = ORIEL_TAG_ACTIVE_MESSAGES,
              .concurrent = true,
              .kinds = {{run_handlers, run_replies}}},
    .budget = SIZE_MAX /* replies seldom touch the room that is reserved for them */};
static struct oriel_stream stream;

void oriel_over_channel_start(int depth) {
    size_t share = BYTES_FOR_ALL_TARGETS / (size_t)oriel_job.npes;
    bundle_bytes = oriel_limit(share > LARGEST_BUNDLE    ? LARGEST_BUNDLE
                               : share < SMALLEST_BUNDLE ? SMALLEST_BUNDLE
                                                         : share,
                               256);
    targets = oriel_allocate_aligned((size_t)oriel_job.npes, sizeof *targets);
    for (int pe = 0; pe < oriel_job.npes; pe++) targets[pe].most_messages = FIRST_MOST_MESSAGES;
    channel.credits = depth;
    channel.opened = 0;
    oriel_channel_start(&channel);
}

void oriel_over_channel_stop(const struct oriel_call *call) {
    oriel_channel_stop(call, &channel);
    oriel_stream_release(&stream);
    for (int pe = 0; pe < oriel_job.npes; pe++) free(targets[pe].bundle);
    free(targets);
}

/* The time that the library takes is no pause of the program's. */
static void resume_burst(void) {
    atomic_store_explicit(&last_message_ns, oriel_now_ns(), memory_order_relaxed);
}

static bool try_append(int pe, size_t bytes, const void *data,
                       void (*pack)(const void *data, char *to)) {
    struct oriel_outgoing out = {.record = {.data_bytes = (uint32_t)bytes},
                                 .pe = pe,
                                 .urgency = ORIEL_SEND_NOW,
                                 .reply_bytes = REPLY_ROOM,
                                 .data = data,
                                 .pack = pack};
    if (!oriel_channel_try_append(&channel, &stream, &out)) return false;
    targets[pe].under_way++;
    return true;
}

static void pack_one(const void *message, char *to) {
    *(struct oriel_bundle *)to = (struct oriel_bundle){.count = 1};
    oriel_entry_write(to + sizeof(struct oriel_bundle), *(const struct oriel_message *)message);
}

static bool try_send_alone(struct oriel_message message, int pe) {
    size_t bytes = sizeof(struct oriel_bundle) + oriel_entry_bytes(message.bytes);
    if (!try_append(pe, bytes, &message, pack_one)) return false;
    begun++;
    if (burst < SENT_ALONE) burst++;
    resume_burst();
    return true;
}

/* The caller holds the target's lock. Says whether nothing is left unsent. */
static bool try_flush(int pe) {
    struct target *target = &targets[pe];
    if (target->count == 0) return true;
    *(struct oriel_bundle *)target->bundle = (struct oriel_bundle){.count = target->count};
    if (!try_append(pe, target->used, target->bundle, NULL)) return false;
    target->count = 0;
    gathering--;
    return true;
}

static void gather(struct target *target, struct oriel_message message) {
    unsigned count = atomic_load_explicit(&target->count, memory_order_relaxed);
    if (count == 0) {
        if (!target->bundle) target->bundle = oriel_allocate_raw(bundle_bytes);
        target->used = sizeof(struct oriel_bundle);
        gathering++;
    }
    target->used += oriel_entry_write(target->bundle + target->used, message);
    atomic_store_explicit(&target->count, count + 1, memory_order_release);
    if (count == 0) begun++; /* last, so that a quiet which follows this count finds the bundle */
}

static bool is_full(const struct target *target, size_t bytes) {
    return target->count > 0 &&
           (target->used + bytes > bundle_bytes || target->count >= target->most_messages);
}

enum outcome { REFUSED, ACCEPTED, FILLED_A_BUNDLE };

/* The caller holds the target's lock. */
static enum outcome offer_locked(struct oriel_message message, int pe) {
    struct target *target = &targets[pe];
    size_t bytes = oriel_entry_bytes(message.bytes);
    uint64_t now = oriel_now_ns();
    bool paused = (int64_t)(now - last_message_ns) > PAUSE_NS;
    if (is_full(target, bytes)) {
        if (!try_flush(pe)) return REFUSED;
        now = oriel_now_ns();
        paused = false;
    } else if (target->count == 0) {
        if (paused || stream.batches + gathering == 0) burst = 0;
        /* Without the progress thread, a bundle would wait for a call that may never come. */
        if (burst < SENT_ALONE || !oriel_progress_thread_runs())
            return try_send_alone(message, pe) ? ACCEPTED : REFUSED;
    }
    gather(target, message);
    atomic_store_explicit(&last_message_ns, now, memory_order_relaxed);
    bool filled = is_full(target, bytes);
    if ((filled || paused) && try_flush(pe)) resume_burst();
    return filled ? FILLED_A_BUNDLE : ACCEPTED;
}

static enum outcome offer(struct oriel_message message, int pe) {
    if (oriel_entry_bytes(message.bytes) > bundle_bytes / 4)
        return try_send_alone(message, pe) ? ACCEPTED : REFUSED;
    oriel_spin_lock(&targets[pe].lock);
    enum outcome outcome = offer_locked(message, pe);
    oriel_spin_unlock(&targets[pe].lock);
    return outcome;
}

bool oriel_over_channel_try_send(struct oriel_message message, int pe) {
    return offer(message, pe) != REFUSED;
}

static bool accepted(void *state) {
    const struct oriel_message_call *call = state;
    return oriel_over_channel_try_send(call->message, call->pe);
}

void oriel_over_channel_send(struct oriel_message_call *call) {
    enum outcome outcome = offer(call->message, call->pe);
    if (outcome == REFUSED) oriel_wait_for(&call->call, accepted, call);
    if (outcome != FILLED_A_BUNDLE) return;
    /* Polling between bundles is cheaper than having the progress thread take this core. */
    oriel_progress_note_waiter();
    oriel_progress_catch_up();
    resume_burst();
}

static bool flush_unless_busy(int pe) {
    if (!oriel_spin_try_lock(&targets[pe].lock)) return false;
    bool flushed = try_flush(pe);
    oriel_spin_unlock(&targets[pe].lock);
    return flushed;
}

bool oriel_over_channel_poll(void) {
    int handled = 0;
    while (handled < channel.credits && oriel_channel_poll(&channel, true) != ORIEL_IDLE) handled++;
    bool sent = false;
    for (int pe = 0; gathering > 0 && pe < oriel_job.npes; pe++)
        if (targets[pe].count > 0 && targets[pe].under_way < POLL_SENDS_BELOW)
            sent |= flush_unless_busy(pe);
    return sent || handled > 0;
}

static bool flushed(void *state) {
    int pe = ((const struct oriel_message_call *)state)->pe;
    return targets[pe].count == 0 || flush_unless_busy(pe);
}

void oriel_over_channel_quiet(struct oriel_message_call *call) {
    for (call->pe = 0; gathering > 0 && call->pe < oriel_job.npes; call->pe++)
        oriel_wait_for(&call->call, flushed, call);
    call->pe = ORIEL_ANY_PE;
    oriel_channel_quiet(&call->call, &channel, &stream, ORIEL_ANY_PE);
}

uint64_t oriel_over_channel_sent(void) { return begun; }

uint64_t oriel_over_channel_handed_back(void) { return handed_back; }

bool oriel_over_channel_in_flight(void) { return gathering > 0 || stream.batches > 0; }
