/* The program's variables with their types, from the debug information. Any thread may ask. Without
 * libdw there are none. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_TYPED_VARIABLES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_TYPED_VARIABLES_H

#include "tools/common/symbols/data_types.h"
#include "tools/common/symbols/local_variables.h"

enum { ORIEL_VARIABLE_WORDS = 8 };

struct oriel_typed_variable {
    const char *name;
    const struct oriel_data_type *type;
    /* For a pointer. Unlike oriel_pointed_to, it knows the bounds of a variable-length array. */
    const struct oriel_data_type *target;
    const char *address;                   /* NULL if it is not in memory as a whole */
    uintptr_t words[ORIEL_VARIABLE_WORDS]; /* its value in that case, with 0 for what is unknown */
    int line;                              /* of its declaration */
    size_t inlined_calls;                  /* between its frame's function and its own */
};

/* Those in scope, from the outermost scope inwards. Returns at most `room`. */
size_t oriel_typed_locals(const struct oriel_frame_state *frame,
                          struct oriel_typed_variable *variables, size_t room);

/* The executable's globals and statics. The first call reads them, and the array is never freed. */
const struct oriel_typed_variable *oriel_typed_globals(size_t *count);

/* NULL for a pointer to void. */
const struct oriel_data_type *oriel_pointed_to(const struct oriel_data_type *pointer);

#endif
