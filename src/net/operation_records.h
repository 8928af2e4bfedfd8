/* The records of puts, gets and atomics, as operations.c writes them and apply.c reads them. */
#ifndef ORIEL_NET_OPERATION_RECORDS_H
#define ORIEL_NET_OPERATION_RECORDS_H

#include "base/segments.h"
#include "net/records.h"

enum oriel_operation_kind {
    ORIEL_RECORD_PUT,         /* data: the bytes */
    ORIEL_RECORD_GET,         /* data: an oriel_get_request; the reply has the bytes */
    ORIEL_RECORD_STRIDED_PUT, /* data: an oriel_shape, then the blocks, packed */
    ORIEL_RECORD_STRIDED_GET, /* data: an oriel_strided_request; the reply has the blocks, packed */
    ORIEL_RECORD_FETCH,       /* data: an oriel_fetch_request; the reply has the old value */
    ORIEL_RECORD_NOTHING,     /* only asks for an acknowledgement */
    ORIEL_RECORD_HEARTBEAT,   /* like NOTHING, but does not count as work */
    ORIEL_RECORD_BULK,        /* asks the target for its half of a large transfer (bulk.h) */
    ORIEL_FIRST_REGISTERED_KIND,
};

struct oriel_shape {
    size_t block_bytes, blocks, stride;
};

/* The target never looks at `dest`: the origin finds it in the record when the reply has come. */
struct oriel_get_request {
    void *dest;
    size_t bytes;
};

struct oriel_strided_request {
    struct oriel_shape shape;
    char *dest;
    size_t dest_stride;
};

struct oriel_fetch_request {
    uint64_t operand, compare;
    void *dest;
};

/* A larger put or get gains too little from sharing a message to be worth a host-mate's help. */
enum { ORIEL_SMALL_TRANSFER = 1024 };

static inline struct oriel_record oriel_record_on(enum oriel_operation_kind kind,
                                                  struct oriel_place place, size_t data_bytes) {
    return (struct oriel_record){
        .kind = kind, .segment = place.segment, .data_bytes = data_bytes, .offset = place.offset};
}

/* A word record's action is one of these, or an atomic that fetches nothing. A get's operand is the
 * address of its `dest`. */
enum { ORIEL_WORD_GET = ORIEL_AMO_FETCH, ORIEL_WORD_PUT = ORIEL_AMO_COMPARE_SWAP };

static inline bool oriel_is_word(size_t bytes) {
    return bytes == 8 || bytes == 4 || bytes == 2 || bytes == 1;
}

ORIEL_INLINE struct oriel_word_record oriel_word_on(struct oriel_place place, unsigned action,
                                                    size_t size, uint64_t operand) {
    return (struct oriel_word_record){.kind = ORIEL_WORD_KIND,
                                      .log_size = (unsigned)__builtin_ctzll(size),
                                      .segment = place.segment,
                                      .action = action,
                                      .offset = place.offset,
                                      .operand = operand};
}

ORIEL_INLINE struct oriel_word_record oriel_word_put(struct oriel_place place, const void *source,
                                                     size_t size) {
    uint64_t bytes = 0;
    oriel_direct_copy_word(&bytes, source, size);
    return oriel_word_on(place, ORIEL_WORD_PUT, size, bytes);
}

ORIEL_INLINE struct oriel_word_record oriel_word_get(struct oriel_place place, void *dest,
                                                     size_t size) {
    return oriel_word_on(place, ORIEL_WORD_GET, size, (uintptr_t)dest);
}

#endif
