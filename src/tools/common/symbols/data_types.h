/* The types of the program's data, as its debug information describes them. A type never changes
 * and is never freed, so any thread may read it. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_DATA_TYPES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_DATA_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum oriel_data_kind {
    ORIEL_DATA_OPAQUE, /* may hold anything: a character, a union, or a type that is not known */
    ORIEL_DATA_INTEGER,
    ORIEL_DATA_REAL,
    ORIEL_DATA_COMPLEX,
    ORIEL_DATA_POINTER,
    ORIEL_DATA_ARRAY, /* of one dimension, whose elements may be arrays */
    ORIEL_DATA_RECORD,
};

struct oriel_data_member {
    const char *name; /* NULL for a base class, and for the insides of a standard library */
    size_t offset;
    const struct oriel_data_type *type;
};

struct oriel_data_type {
    enum oriel_data_kind kind;
    const char *name; /* empty if it has none */
    size_t bytes;     /* 0 if unknown */
    bool is_fortran;
    bool holds_pointer; /* or is one */
    /* Of an array's elements, which is 0 if unknown, or of a record's members. */
    size_t count;
    const struct oriel_data_type *element;
    ptrdiff_t first_index;
    const struct oriel_data_member *members;
};

static inline bool oriel_is_number(const struct oriel_data_type *type) {
    return type->kind == ORIEL_DATA_INTEGER || type->kind == ORIEL_DATA_REAL ||
           type->kind == ORIEL_DATA_COMPLEX;
}

/* The type itself if it is no array. */
static inline const struct oriel_data_type *
oriel_innermost_element(const struct oriel_data_type *type) {
    while (type->kind == ORIEL_DATA_ARRAY) type = type->element;
    return type;
}

/* One step on the way from an object down to one of its bytes. */
struct oriel_data_part {
    const struct oriel_data_type *type;
    size_t offset;      /* of the byte, within this part */
    size_t index;       /* of this part, if it is an array's element */
    const char *member; /* its name, if it is a record's member */
};

enum { ORIEL_DEEPEST_DATA = 16 };

/* The first part is the whole object. The last is a scalar, unless the byte is padding. */
struct oriel_data_path {
    struct oriel_data_part parts[ORIEL_DEEPEST_DATA];
    size_t count;
};

void oriel_data_path_to(const struct oriel_data_type *type, size_t offset,
                        struct oriel_data_path *path);

static inline const struct oriel_data_part *oriel_last_part(const struct oriel_data_path *path) {
    return &path->parts[path->count - 1];
}

/* Prints what follows the object's name in an expression for the last part, such as "[2].next" or
 * "(3,1)%next". */
void oriel_data_path_print(FILE *to, const struct oriel_data_path *path);

/* Where the first pointer lies in a type that holds one. */
size_t oriel_first_pointer_in(const struct oriel_data_type *type);

#endif
