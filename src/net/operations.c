#include "net/operations.h"

#include "base/errors.h"
#include "base/limits.h"
#include "direct/access.h"
#include "net/apply.h"
#include "net/hosts.h"
#include "net/operation_records.h"

struct oriel_channel oriel_operations = {.inbox = {.tag = ORIEL_TAG_OPERATIONS, .prompt = true}};

void oriel_operations_start(void) {
    oriel_operations.credits = (int)oriel_limit(64, 4);
    oriel_operations.budget = oriel_limit(6 << 20, 4 << 10);
    oriel_operations.inbox.allowance = oriel_limit(4 << 20, 4 << 10);
    if (oriel_relocated.offset + oriel_relocated.size > UINT64_C(1) << ORIEL_WORD_OFFSET_BITS)
        oriel_fail((struct oriel_site){.routine = "shmem_init"},
                   "a heap between hosts must be under 16 TiB; lower SHMEM_SYMMETRIC_SIZE");
    oriel_hosts_start();
    oriel_apply_register(&oriel_operations.inbox);
    oriel_channel_start(&oriel_operations);
}

/* A record that somebody waits for goes to its own target if it can, since that PE is more likely
 * to be polling than a host-mate is. */
static enum oriel_applier applier_of(bool awaited, enum oriel_urgency urgency) {
    return awaited || urgency == ORIEL_SEND_SIGNAL || urgency == ORIEL_SEND_NOW
               ? ORIEL_BY_TARGET_IF_FREE
               : ORIEL_BY_ANY_MATE;
}

static void append_contiguous(struct oriel_stream *stream, const struct oriel_transfer *t,
                              struct oriel_outgoing out) {
    struct oriel_place place = t->target.place;
    size_t bytes = t->block_bytes;
    bool put = t->direction == ORIEL_PUT;
    struct oriel_get_request get = {t->local, bytes};
    if (oriel_is_word(bytes)) {
        out.word =
            put ? oriel_word_put(place, t->local, bytes) : oriel_word_get(place, t->local, bytes);
    } else {
        out.record = put ? oriel_record_on(ORIEL_RECORD_PUT, place, bytes)
                         : oriel_record_on(ORIEL_RECORD_GET, place, sizeof get);
        out.data = put ? t->local : &get;
    }
    out.reply_bytes = put ? 0 : bytes;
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
                           struct oriel_outgoing out) {
    size_t most = oriel_limit(ORIEL_MAX_RECORD_DATA / t->block_bytes, 3);
    for (size_t first = 0; first < t->blocks; first += most) {
        size_t blocks = t->blocks - first < most ? t->blocks - first : most;
        struct oriel_strided_request piece = {{t->block_bytes, blocks, t->remote_stride},
                                              (char *)t->local + first * t->local_stride,
                                              t->local_stride};
        out.record = oriel_record_on(ORIEL_RECORD_STRIDED_GET, t->target.place, sizeof piece);
        out.data = &piece;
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
    bool large = t->blocks * t->block_bytes > ORIEL_SMALL_TRANSFER;
    struct oriel_outgoing out = {.pe = t->target.pe,
                                 .applier = applier_of(waits || large || t->signal, urgency),
                                 .urgency = waits ? ORIEL_SEND_LATER : urgency};
    if (t->blocks == 1)
        append_contiguous(stream, t, out);
    else
        append_strided(stream, t, out);
    if (waits) oriel_channel_quiet(&t->call, &oriel_operations, stream, t->target.pe);
}

void oriel_operations_atomic(struct oriel_stream *stream, const struct oriel_atomic *a,
                             enum oriel_urgency urgency) {
    bool waits = a->mode == ORIEL_BLOCKING;
    struct oriel_fetch_request fetch = {a->operand, a->compare, a->fetch};
    struct oriel_place place = a->target.place;
    size_t size = oriel_type_size(a->type);
    /* Where atomics are MPI's, only the word's own PE can do one without waiting for another. */
    bool by_cpu = oriel_segments[place.segment].cpu_atomics;
    struct oriel_outgoing out = {.pe = a->target.pe,
                                 .applier = by_cpu ? applier_of(waits, urgency) : ORIEL_BY_TARGET,
                                 .urgency = waits ? ORIEL_SEND_LATER : urgency};
    if (a->fetch) {
        out.record = oriel_record_on(ORIEL_RECORD_FETCH, place, sizeof fetch);
        out.record.op = a->op;
        out.record.size = out.reply_bytes = size;
        out.data = &fetch;
    } else {
        out.word = oriel_word_on(place, a->op, size, a->operand);
    }
    oriel_channel_append(&a->call, &oriel_operations, stream, &out);
    if (waits) oriel_channel_quiet(&a->call, &oriel_operations, stream, a->target.pe);
}

void oriel_operations_round_trip(const struct oriel_call *call, struct oriel_stream *stream,
                                 int pe) {
    struct oriel_outgoing out = {.record.kind = ORIEL_RECORD_NOTHING, .pe = pe};
    oriel_channel_append(call, &oriel_operations, stream, &out);
    oriel_channel_quiet(call, &oriel_operations, stream, pe);
}
