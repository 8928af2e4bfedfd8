/* The symmetric objects: globals from the symbol table, and heap blocks from the heap calls. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_OBJECTS_H
#define ORIEL_TOOLS_CHECK_MEMORY_OBJECTS_H

#include "base/call.h"

struct oriel_block {
    size_t offset, bytes;
    size_t redzone_bytes; /* that follow it and belong to no object */
    struct oriel_site allocated;
    struct oriel_site freed; /* no routine while it lives */
};

void oriel_objects_start(void);
void oriel_objects_stop(void);

/* Replaces whatever was known of that memory. */
void oriel_objects_put_block(const struct oriel_block *block);

/* Finds the block, live or freed, that starts there. */
bool oriel_objects_get_block(size_t offset, struct oriel_block *block);

/* Finds the one that holds the byte, perhaps in its redzone. */
bool oriel_objects_block_around(size_t offset, struct oriel_block *block);

/* Ends the job unless the range lies inside one live object. */
void oriel_objects_check(struct oriel_site site, const char *argument, struct oriel_place place,
                         size_t bytes);

/* For a report, such as "`table` (byte 16 of 64)". */
char *oriel_object_name(struct oriel_place place);

#endif
