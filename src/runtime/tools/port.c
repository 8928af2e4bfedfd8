#include "runtime/tools/port.h"

#include "base/progress.h"
#include "net/channel.h"

#include <string.h>

/* A record's `op` is the port's number. A question's `offset` is the address for its reply,
 * which only the sender uses. A reply starts with its size. */
enum { MESSAGE, QUESTION, REPLY_HEADER = sizeof(uint64_t) };

static struct port {
    struct oriel_port_options options;
    struct oriel_channel channel;
    struct oriel_stream stream;
} ports[ORIEL_PORTS];

static size_t padded(size_t bytes) { return (bytes + 7) / 8 * 8; }

static void receive_message(const struct oriel_record *record, struct oriel_reply *reply) {
    ports[record->op].options.receive(reply->pe, record + 1, record->data_bytes, NULL);
}

static void answer_question(const struct oriel_record *record, struct oriel_reply *reply) {
    uint64_t bytes = ports[record->op].options.receive(reply->pe, record + 1, record->data_bytes,
                                                       reply->next + REPLY_HEADER);
    memcpy(reply->next, &bytes, REPLY_HEADER);
    reply->next += REPLY_HEADER + padded(bytes);
}

static void take_answer(const struct oriel_record *record, struct oriel_reply *reply) {
    uint64_t bytes;
    memcpy(&bytes, reply->next, REPLY_HEADER);
    memcpy((void *)(uintptr_t)record->offset, reply->next + REPLY_HEADER, bytes);
    reply->next += REPLY_HEADER + padded(bytes);
}

static struct oriel_outgoing outgoing(int number, int pe, const void *data, size_t bytes) {
    return (struct oriel_outgoing){
        .record = {.kind = MESSAGE, .op = (uint8_t)number, .data_bytes = (uint32_t)bytes},
        .pe = pe,
        .urgency = ORIEL_SEND_NOW,
        .data = data};
}

static bool send_message(int number, int pe, const void *data, size_t bytes) {
    struct oriel_outgoing message = outgoing(number, pe, data, bytes);
    return oriel_channel_try_append(&ports[number].channel, &ports[number].stream, &message);
}

/* Each question has a stream of its own, so that it waits for no other thread's. */
static void ask(int number, int pe, const void *data, size_t bytes, void *reply,
                size_t reply_bytes) {
    static const struct oriel_order waiter = {
        .call = {ORIEL_CALL_ORDER, .site = {.routine = "a tool's question"}}, .op = ORIEL_QUIET};
    struct oriel_outgoing question = outgoing(number, pe, data, bytes);
    question.record.kind = QUESTION;
    question.record.offset = (uintptr_t)reply;
    question.reply_bytes = REPLY_HEADER + padded(reply_bytes);
    struct oriel_stream stream = {.fences = 0};
    oriel_channel_append(&waiter.call, &ports[number].channel, &stream, &question);
    oriel_channel_quiet(&waiter.call, &ports[number].channel, &stream, pe);
    oriel_stream_release(&stream);
}

static bool poll_port(int number) {
    return oriel_channel_poll(&ports[number].channel, true) != ORIEL_IDLE;
}

static void flush(int number, const struct oriel_call *call) {
    oriel_channel_quiet(call, &ports[number].channel, &ports[number].stream, ORIEL_ANY_PE);
}

static void close_port(int number, const struct oriel_call *call) {
    oriel_channel_stop(call, &ports[number].channel);
    oriel_stream_release(&ports[number].stream);
}

struct oriel_port oriel_port_open(const struct oriel_port_options *options) {
    struct port *port = &ports[options->number];
    *port = (struct port){
        .options = *options,
        .channel = {.inbox = {.tag = ORIEL_TAG_TOOLS + options->number * ORIEL_CHANNEL_TAGS,
                              .kinds = {[MESSAGE] = {receive_message, NULL},
                                        [QUESTION] = {answer_question, take_answer}}},
                    .credits = options->credits ? options->credits : ORIEL_BATCHES,
                    .budget = SIZE_MAX}};
    oriel_channel_start(&port->channel);
    if (options->poller) oriel_progress_add(options->poller);
    return (struct oriel_port){.number = options->number,
                               .most_bytes = ORIEL_MAX_RECORD_DATA,
                               .send = send_message,
                               .ask = ask,
                               .poll = poll_port,
                               .flush = flush,
                               .close = close_port};
}
