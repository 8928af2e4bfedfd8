/* What the checker asks the system about this process. The portable answers are "unknown". */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_INSPECT_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_INSPECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An instruction, as the file that holds it and its address there. */
struct oriel_code {
    const char *module; /* empty if unknown */
    uintptr_t offset;
};

struct oriel_code oriel_inspect_code(const void *address);

struct oriel_variable {
    const char *start;
    size_t bytes;
    const char *name; /* lasts as long as the process */
};

/* The executable's globals and statics, in any order. The caller frees the array. */
struct oriel_variable *oriel_inspect_variables(size_t *count);

/* Whether the executable or a library of the user's calls a function that `matches` accepts. */
bool oriel_inspect_imports(bool (*matches)(const char *name));

/* The end of the calling thread's stack, or NULL. */
const char *oriel_inspect_stack_top(void);

#endif
