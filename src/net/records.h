/* What travels on a channel. A message is a header and some records, and each record is followed by
 * its data. Both ends are the same build, so nothing is converted. */
#ifndef ORIEL_NET_RECORDS_H
#define ORIEL_NET_RECORDS_H

#include "base/buffers.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A buffer has room for the largest record, with headers and a strided shape. */
enum { ORIEL_MAX_RECORD_KINDS = 16, ORIEL_MAX_RECORD_DATA = ORIEL_MAX_BUFFER - 256 };

struct oriel_record {
    uint8_t kind : 7;
    bool after_fence : 1;      /* set by the channel */
    uint8_t segment, op, size; /* these and `offset` mean what the kind makes of them */
    uint32_t data_bytes;
    uint64_t offset;
};

/* 16 bytes, like a record, so the first record's data is aligned for any type. */
struct oriel_message_header {
    _Alignas(16) int32_t reply_tag; /* 0 unless the sender wants an acknowledgement */
    uint32_t reply_bytes;           /* the most bytes that the replies to its records can take */
};

/* The replies to a message's records, one after another. They travel in its acknowledgement. */
struct oriel_reply {
    char *next;
    int pe; /* the other end */
};

struct oriel_record_kind {
    /* At the target. Writes any reply at `reply->next`, and moves that past it. */
    void (*apply)(const struct oriel_record *record, struct oriel_reply *reply);
    /* Back at the origin: reads the reply in the same way. NULL for a kind that has none. */
    void (*complete)(const struct oriel_record *record, struct oriel_reply *reply);
};

static inline size_t oriel_record_bytes(size_t data_bytes) {
    return sizeof(struct oriel_record) + (data_bytes + 7) / 8 * 8;
}

static inline const struct oriel_record *oriel_record_after(const struct oriel_record *record) {
    return (const void *)((const char *)record + oriel_record_bytes(record->data_bytes));
}

#endif
