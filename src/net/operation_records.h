/* The records of puts, gets and atomics, as operations.c writes them and apply.c reads them. */
#ifndef ORIEL_NET_OPERATION_RECORDS_H
#define ORIEL_NET_OPERATION_RECORDS_H

#include "net/records.h"

enum oriel_operation_kind {
    ORIEL_RECORD_PUT,         /* data: the bytes */
    ORIEL_RECORD_GET,         /* data: an oriel_get_request; the reply has the bytes */
    ORIEL_RECORD_STRIDED_PUT, /* data: an oriel_shape, then the blocks, packed */
    ORIEL_RECORD_STRIDED_GET, /* data: an oriel_strided_request; the reply has the blocks, packed */
    ORIEL_RECORD_ATOMIC,      /* data: the operand, as 64 bits */
    ORIEL_RECORD_FETCH,       /* data: an oriel_fetch_request; the reply has the old value */
    ORIEL_RECORD_NOTHING,     /* only asks for an acknowledgement */
    ORIEL_RECORD_HEARTBEAT,   /* like NOTHING, but does not count as work */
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

#endif
