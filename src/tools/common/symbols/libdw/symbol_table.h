#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_SYMBOL_TABLE_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_SYMBOL_TABLE_H

#include "tools/common/symbols/debug_info.h"

/* As oriel_function_symbol, for a caller that holds the lock. */
const char *oriel_find_function_symbol(struct oriel_code instruction);

/* A global of the executable's by its symbol, or one of no bytes. The caller holds the lock. */
struct oriel_variable oriel_find_global(const char *symbol);

#endif
