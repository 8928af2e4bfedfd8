/* What travels on a channel. A message is a header and some records, and each record is followed by
 * its data. Both ends are the same build, so nothing is converted. */
#ifndef ORIEL_NET_RECORDS_H
#define ORIEL_NET_RECORDS_H

#include "base/buffers.h"
#include "direct/access.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A buffer has room for the largest record, with headers and a strided shape. */
enum { ORIEL_MAX_RECORD_KINDS = 32, ORIEL_MAX_RECORD_DATA = ORIEL_MAX_BUFFER - 256 };

struct __attribute__((may_alias)) oriel_record {
    uint64_t kind : 5;
    uint64_t after_fence : 1; /* set by the channel */
    uint64_t unused : 2;
    uint64_t mate : 8; /* set by the channel: the PE of the receiver's host (net/hosts.h) */
    uint64_t data_bytes : 24;
    uint64_t segment : 8, op : 8,
        size : 8; /* these and `offset` mean what the kind makes of them */
    uint64_t offset;
};

/* The commonest operations are on one word. Their record has the same first fields and the same
 * size as any other, but holds its operand itself, and no data follows it. */
enum { ORIEL_WORD_KIND = ORIEL_MAX_RECORD_KINDS - 1, ORIEL_WORD_OFFSET_BITS = 44 };

struct __attribute__((may_alias)) oriel_word_record {
    uint64_t kind : 5, after_fence : 1, log_size : 2, mate : 8;
    uint64_t segment : 1, action : 3, offset : ORIEL_WORD_OFFSET_BITS;
    uint64_t operand;
};

/* 16 bytes, like a record, so the first record's data is aligned for any type. */
struct oriel_message_header {
    _Alignas(16) int32_t reply_tag; /* 0 unless the sender wants an acknowledgement */
    uint32_t reply_bytes;           /* the most bytes that the acknowledgement can take */
    uint64_t asks_for_credit;       /* if so, the acknowledgement starts with a grant */
};

struct oriel_grant {
    uint64_t bytes;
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

static inline size_t oriel_size_of_record(const struct oriel_record *record) {
    return record->kind == ORIEL_WORD_KIND ? sizeof *record
                                           : oriel_record_bytes(record->data_bytes);
}

static inline const struct oriel_record *oriel_record_after(const struct oriel_record *record) {
    return (const void *)((const char *)record + oriel_size_of_record(record));
}

/* Writes a record, and its data unless that is NULL. */
static inline void oriel_record_write(struct oriel_record *to, struct oriel_record record,
                                      const void *data) {
    memset((char *)to + oriel_size_of_record(&record) - 8, 0, 8); /* the padding is sent too */
    memcpy(to, &record, sizeof record);
    if (data) oriel_direct_copy(to + 1, data, record.data_bytes);
}

#endif
