/* What a parcel holds: records, each followed by its data, padded to 8 bytes. */
#ifndef ORIEL_CONTEXTS_RECORDS_H
#define ORIEL_CONTEXTS_RECORDS_H

#include "base/call.h"

enum { ORIEL_PARCEL_BYTES = 128 << 10 };

enum oriel_record_kind {
    ORIEL_RECORD_PUT,         /* data: the bytes */
    ORIEL_RECORD_ATOMIC,      /* data: the operand, as 64 bits */
    ORIEL_RECORD_FETCH,       /* data: the operand and the comparand; the reply has the old value */
    ORIEL_RECORD_STRIDED_PUT, /* data: an oriel_shape, then the blocks, packed */
    ORIEL_RECORD_STRIDED_GET, /* data: an oriel_shape; the reply has the blocks, packed */
    ORIEL_RECORD_EXIT,        /* the job is about to be ended */
};

struct oriel_record {
    uint8_t kind, segment, op, size;
    uint32_t data_bytes;
    uint64_t offset;
};

struct oriel_shape {
    uint64_t block_bytes, blocks, stride;
};

struct oriel_parcel {
    int32_t reply_tag;
    uint32_t bytes;
    _Alignas(struct oriel_record) char records[ORIEL_PARCEL_BYTES];
};

static inline size_t oriel_record_bytes(size_t data_bytes) {
    return sizeof(struct oriel_record) + (data_bytes + 7) / 8 * 8;
}

#endif
