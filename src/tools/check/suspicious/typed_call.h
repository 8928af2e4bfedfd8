/* A call's data: as its routine takes it, and as the program has declared it. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_TYPED_CALL_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_TYPED_CALL_H

#include "base/call.h"
#include "tools/check/memory/typed_objects.h"
#include "tools/check/suspicious/source_text.h"

struct oriel_typed_buffer {
    const char *argument, *address; /* NULL if the call has no such buffer */
    struct oriel_typed_object object;
    struct oriel_data_path path; /* to the address; of no parts if its type is not known */
};

struct oriel_typed_call {
    const struct oriel_call *call;
    oriel_type type; /* a bare size for the routines that take any data */
    size_t count;    /* of elements */
    bool has_gaps;
    bool computes; /* with the values, which it does not merely copy */
    union {
        struct {
            struct oriel_typed_buffer dest, source;
        };
        struct oriel_typed_buffer buffers[2];
    };
};

/* Fills it in for a call that has data, and looks up the types. */
void oriel_typed_call_of(const struct oriel_call *call, struct oriel_typed_call *typed);

static inline size_t oriel_typed_call_bytes(const struct oriel_typed_call *typed) {
    return typed->count * oriel_type_size(typed->type);
}

/* The routines for characters count as taking any data. */
static inline bool oriel_routine_has_type(const struct oriel_typed_call *typed) {
    return typed->type != oriel_type_size(typed->type) && oriel_type_size(typed->type) > 1;
}

/* The type of the number that starts the buffer, or NULL if that is no number or is unknown. */
const struct oriel_data_type *oriel_first_number(const struct oriel_typed_buffer *buffer);

bool oriel_is_in_record(const struct oriel_typed_buffer *buffer);

/* Whether that many bytes are exactly a variable, a block, a row or a record. */
bool oriel_is_whole_object(const struct oriel_typed_buffer *buffer, size_t bytes);

/* Among the arguments, from 0. The two buffers come just before it. */
size_t oriel_position_of_count(const struct oriel_call *call);

/* Whether the program handles either buffer as bytes on purpose, so that its type says nothing. */
bool oriel_is_bytewise(const struct oriel_typed_call *typed,
                       const struct oriel_source_call *source);

#endif
