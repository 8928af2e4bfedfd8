/* The symmetric objects: globals from the symbol table, and heap blocks from the heap calls. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_OBJECTS_H
#define ORIEL_TOOLS_CHECK_MEMORY_OBJECTS_H

#include "base/call.h"
#include "tools/check/memory/typed_objects.h"
#include "tools/common/symbols/call_stack.h"

struct oriel_block {
    size_t offset, bytes;
    size_t redzone_bytes; /* that follow it and belong to no object */
    struct oriel_block_event {
        const char *routine;
        oriel_stack_id stack;
    } allocated, freed; /* the second has no routine while the block lives */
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

/* The variable or the live block that holds the place, as the program has typed it. */
bool oriel_objects_type_of(struct oriel_place place, struct oriel_typed_object *object);

/* A typed routine has used a place whose declared type is unknown. Reports then count the elements
 * of its block in that size, unless another routine disagrees. */
void oriel_objects_note_element_size(struct oriel_place place, size_t bytes);

/* The caller frees these names. The first is that of the scalar at the place, such as "`u[2][1]`"
 * or "`cell->next` (in the block from shmem_malloc at list.c:7)". */
char *oriel_object_name(struct oriel_place place);

/* The same, except that the start of an object stands for all of it. */
char *oriel_argument_name(struct oriel_place place);

/* Such as "`cell` (the block from shmem_malloc at list.c:7)". */
char *oriel_block_name(const struct oriel_block *block);

#endif
