/* Which functions the loaded modules take from others. The portable answers are "none". */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_IMPORTS_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_IMPORTS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether any module but Oriel's and MPI's calls a function that `matches` accepts. */
bool oriel_inspect_imports(bool (*matches)(const char *name));

/* The symbol whose address the loader keeps at that place of a global offset table, or NULL. */
const char *oriel_symbol_in_slot(uintptr_t address);

#endif
