/* What the loader tells of this process's code. The portable answers are "unknown". These allocate
 * no memory, so the handler of a crash may call them. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_INSPECT_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_INSPECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An instruction, as the file that holds it and its address there. For a line of Python, see
 * python_frames.h. */
struct oriel_code {
    const char *module; /* empty if unknown */
    uintptr_t offset;
};

struct oriel_code oriel_inspect_code(const void *address);

/* What the loader has added to the addresses in the executable's file. */
uintptr_t oriel_executable_base(void);

#endif
