/* The variables in a stack frame, from the debug information. Any thread may ask. Without libdw
 * the answers are "unknown". */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LOCAL_VARIABLES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LOCAL_VARIABLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ORIEL_FRAME_REGISTERS = 32 };

/* A function while it is in a call. */
struct oriel_frame_state {
    const void *instruction; /* where that call returns */
    uintptr_t stack_pointer, callers_stack_pointer;
    uint32_t known_registers; /* a bit for each, by DWARF's numbers */
    uintptr_t registers[ORIEL_FRAME_REGISTERS];
};

struct oriel_local_variable {
    const char *name;
    uintptr_t start;
    size_t bytes;
    uint64_t scope; /* its block or inlined call; 0 for none, or if its end cannot be told */
};

/* Of variables that share the address, this gives the one that reaches farthest. */
bool oriel_local_variable_around(const struct oriel_frame_state *frame, uintptr_t address,
                                 struct oriel_local_variable *variable);

/* `instruction` is where the scope's function is now. */
bool oriel_scope_has_ended(uint64_t scope, const void *instruction);

#endif
