#include "net/operations.h"

#include "base/limits.h"
#include "direct/access.h"
#include "net/apply.h"
#include "net/operation_records.h"

struct oriel_channel oriel_operations = {.inbox = {.tag = ORIEL_TAG_OPERATIONS, .prompt = true}};

void oriel_operations_start(void) {
    oriel_operations.credits = (int)oriel_limit(64, 4);
    oriel_operations.budget = oriel_limit(6 << 20, 4 << 10);
    oriel_apply_register(&oriel_operations.inbox);
    oriel_channel_start(&oriel_operations);
}

static struct oriel_outgoing outgoing(enum oriel_operation_kind kind,
                                      const struct oriel_target *target, const void *data,
                                      size_t bytes, enum oriel_urgency urgency) {
    return (struct oriel_outgoing){.record = {.kind = kind,
                                              .segment = (uint8_t)target->place.segment,
                                              .data_bytes = (uint32_t)bytes,
                                              .offset = target->place.offset},
                                   .pe = target->pe,
                                   .urgency = urgency,
                                   .data = data};
}

static void append_contiguous(struct oriel_stream *stream, const struct oriel_transfer *t,
                              enum oriel_urgency urgency) {
    struct oriel_get_request get = {t->local, t->block_bytes};
    struct oriel_outgoing out =
        t->direction == ORIEL_PUT
            ? outgoing(ORIEL_RECORD_PUT, &t->target, t->local, t->block_bytes, urgency)
            : outgoing(ORIEL_RECORD_GET, &t->target, &get, sizeof get, urgency);
    if (t->direction == ORIEL_GET) out.reply_bytes = t->block_bytes;
    oriel_channel_append(&t->call, &oriel_operations, stream, &out);
}

/* A strided put uses the same structure as a get, and `dest` then points to its source. */
static void pack_blocks(const void *data, char *to) {
    const struct oriel_strided_request *put = data;
    size_t block_bytes = put->shape.block_bytes;
    memcpy(to, &put->shape, sizeof put->shape);
    oriel_direct_copy_strided(to + sizeof put->shape, block_bytes, put->dest, put->dest_stride,
                              block_bytes, put->shape.blocks);
}

static void append_strided(struct oriel_stream *stream, const struct oriel_transfer *t,
                           enum oriel_urgency urgency) {
    size_t most = oriel_limit(ORIEL_MAX_RECORD_DATA / t->block_bytes, 3);
    for (size_t first = 0; first < t->blocks; first += most) {
        size_t blocks = t->blocks - first < most ? t->blocks - first : most;
        struct oriel_strided_request piece = {{t->block_bytes, blocks, t->remote_stride},
                                              (char *)t->local + first * t->local_stride,
                                              t->local_stride};
        struct oriel_outgoing out =
            outgoing(ORIEL_RECORD_STRIDED_GET, &t->target, &piece, sizeof piece, urgency);
        out.record.offset += first * t->remote_stride;
        if (t->direction == ORIEL_PUT) {
            out.record.kind = ORIEL_RECORD_STRIDED_PUT;
            out.record.data_bytes = (uint32_t)(sizeof piece.shape + blocks * t->block_bytes);
            out.pack = pack_blocks;
        } else {
            out.reply_bytes = blocks * t->block_bytes;
        }
        oriel_channel_append(&t->call, &oriel_operations, stream, &out);
    }
}

void oriel_operations_transfer(struct oriel_stream *stream, const struct oriel_transfer *t,
                               enum oriel_urgency urgency) {
    bool waits = t->direction == ORIEL_GET && t->mode == ORIEL_BLOCKING;
    if (t->blocks == 1)
        append_contiguous(stream, t, waits ? ORIEL_SEND_LATER : urgency);
    else
        append_strided(stream, t, waits ? ORIEL_SEND_LATER : urgency);
    if (waits) oriel_channel_quiet(&t->call, &oriel_operations, stream, t->target.pe);
}

void oriel_operations_atomic(struct oriel_stream *stream, const struct oriel_atomic *a,
                             enum oriel_urgency urgency) {
    bool waits = a->mode == ORIEL_BLOCKING;
    struct oriel_fetch_request fetch = {a->operand, a->compare, a->fetch};
    struct oriel_outgoing out =
        a->fetch
            ? outgoing(ORIEL_RECORD_FETCH, &a->target, &fetch, sizeof fetch,
                       waits ? ORIEL_SEND_LATER : urgency)
            : outgoing(ORIEL_RECORD_ATOMIC, &a->target, &a->operand, sizeof a->operand, urgency);
    out.record.op = (uint8_t)a->op;
    out.record.size = (uint8_t)oriel_type_size(a->type);
    if (a->fetch) out.reply_bytes = out.record.size;
    oriel_channel_append(&a->call, &oriel_operations, stream, &out);
    if (waits) oriel_channel_quiet(&a->call, &oriel_operations, stream, a->target.pe);
}

void oriel_operations_round_trip(const struct oriel_call *call, struct oriel_stream *stream,
                                 int pe) {
    struct oriel_outgoing out = {.record.kind = ORIEL_RECORD_NOTHING, .pe = pe};
    oriel_channel_append(call, &oriel_operations, stream, &out);
    oriel_channel_quiet(call, &oriel_operations, stream, pe);
}
