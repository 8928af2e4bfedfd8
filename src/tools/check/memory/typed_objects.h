/* What the program calls some memory, and which type it gives that. A variable has both from its
 * declaration. A block has them from the pointers to it, in the executable's globals and in the
 * calling thread's stack. A search takes many microseconds, so it is not for every call. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_TYPED_OBJECTS_H
#define ORIEL_TOOLS_CHECK_MEMORY_TYPED_OBJECTS_H

#include "tools/common/symbols/data_types.h"

enum { ORIEL_LONGEST_NAME = 96 };

struct oriel_typed_object {
    char name[ORIEL_LONGEST_NAME]; /* such as "grid.cells"; empty if none was found */
    const char *start;
    struct oriel_data_type type; /* for a pointer's target, an array up to the block's end */
    size_t handle_bytes; /* of the pointer or the container that has the name; 0 for a variable */
    bool is_local;       /* the name is a local variable's */
    bool is_ambiguous;   /* the program also has a pointer of another type to the address */
    bool lacks_bounds;   /* it is an allocatable or pointer array of Fortran's */
};

/* The object that holds the address. `block` and `bytes` give its block, or are NULL and 0 for a
 * variable. Of several names it takes one for the whole block, and then that of the outermost
 * function. */
bool oriel_typed_object_around(const void *address, const void *block, size_t bytes,
                               struct oriel_typed_object *object);

/* The path points into `object`. */
static inline void oriel_typed_object_path(const struct oriel_typed_object *object,
                                           const void *address, struct oriel_data_path *path) {
    oriel_data_path_to(&object->type, (size_t)((const char *)address - object->start), path);
}

/* The expression for the scalar that holds the address, such as "`u[2][1]`" or "`cell->next`". The
 * caller frees it. */
char *oriel_element_name(const struct oriel_typed_object *object, const void *address);

#endif
