/* What a module's file tells of its symbols and lines. libdw/ reads that with elfutils, and
 * no_libdw/ answers "unknown". Any thread may ask. Constant texts are never freed. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_DEBUG_INFO_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_DEBUG_INFO_H

#include "tools/common/symbols/inspect.h"

/* Whether this build lacks libdw on a system where it would be of use. */
bool oriel_libdw_is_missing(void);

/* The readers share one lock, and allocate memory while they hold it. Whoever watches the allocator
 * is told when a thread starts and stops reading, and must take no lock for it in between. */
void oriel_debug_info_notify(void (*is_reading)(bool reading));

struct oriel_variable {
    const char *start;
    size_t bytes;
    const char *name; /* a symbol */
};

/* The executable's globals and statics, in any order. The caller frees the array. */
struct oriel_variable *oriel_global_variables(size_t *count);

/* The symbol of the function that holds the instruction, or NULL. */
const char *oriel_function_symbol(struct oriel_code instruction);

struct oriel_source_place {
    char *function;   /* empty if unknown, and perhaps mangled; the caller frees it */
    const char *file; /* empty if unknown */
    int line;         /* 0 if unknown */
    bool is_main;
};

/* The instruction's own place, and then that of each inlined call around it. The count is 0 if the
 * instruction has no debug information. The caller frees the array. */
struct oriel_source_place *oriel_source_places(struct oriel_code instruction, size_t *count);

#endif
