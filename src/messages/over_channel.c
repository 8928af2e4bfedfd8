/* Messages between hosts, and everywhere under ORIEL_DIRECT=off. They have a channel of their own,
 * so that a handler which waits holds up no put. Each is a batch by itself: several threads can
 * then run handlers at once, and the acknowledgement carries the reply. */
#include "base/job.h"
#include "messages/handlers.h"
#include "messages/transports.h"
#include "net/channel.h"

struct reply {
    _Alignas(16) int id; /* 0 if the handler made none */
    uint32_t bytes;
    _Alignas(16) char payload[];
};

static void run_handler(const struct oriel_record *record, struct oriel_reply *out) {
    struct reply *reply = (void *)out->next;
    struct oriel_delivery delivery = {
        .message = {(int)record->offset, record + 1, record->data_bytes},
        .pe = out->pe,
        .long_reply = reply->payload};
    oriel_handlers_run(&delivery);
    memset(reply, 0, sizeof *reply);
    reply->id = delivery.reply.id;
    reply->bytes = (uint32_t)delivery.reply.bytes;
    if (reply->bytes) memmove(reply->payload, delivery.reply.payload, reply->bytes);
    out->next = reply->payload + reply->bytes;
}

static void run_reply(const struct oriel_record *record, struct oriel_reply *in) {
    (void)record;
    const struct reply *reply = (void *)in->next;
    if (reply->id)
        oriel_handlers_run(&(struct oriel_delivery){
            .message = {reply->id, reply->payload, reply->bytes}, .pe = in->pe});
}

static struct oriel_channel channel = {
    .inbox = {.tag = ORIEL_TAG_ACTIVE_MESSAGES,
              .concurrent = true,
              .kinds = {{run_handler, run_reply}}},
    .budget = SIZE_MAX /* replies seldom touch the room that is reserved for them */};
static struct oriel_stream stream;

void oriel_over_channel_start(int depth) {
    channel.credits = depth;
    channel.opened = 0;
    oriel_channel_start(&channel);
}

void oriel_over_channel_stop(const struct oriel_call *call) {
    oriel_channel_stop(call, &channel);
    oriel_stream_release(&stream);
}

void oriel_over_channel_send(const struct oriel_message_call *call) {
    struct oriel_outgoing out = {.record = {.data_bytes = (uint32_t)call->message.bytes,
                                            .offset = (uint64_t)call->message.id},
                                 .pe = call->pe,
                                 .urgency = ORIEL_SEND_NOW,
                                 .reply_bytes = sizeof(struct reply) + SHMEMX_AM_MAX_PAYLOAD,
                                 .data = call->message.payload};
    oriel_channel_append(&call->call, &channel, &stream, &out);
}

bool oriel_over_channel_poll(void) {
    int handled = 0;
    while (handled < channel.credits && oriel_channel_poll(&channel, true) != ORIEL_IDLE) handled++;
    return handled > 0;
}

void oriel_over_channel_quiet(struct oriel_message_call *call) {
    call->pe = ORIEL_ANY_PE;
    oriel_channel_quiet(&call->call, &channel, &stream, ORIEL_ANY_PE);
}

uint64_t oriel_over_channel_sent(void) { return channel.opened; }

bool oriel_over_channel_in_flight(void) { return stream.batches > 0; }
