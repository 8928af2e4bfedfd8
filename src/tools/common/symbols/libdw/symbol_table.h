#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_SYMBOL_TABLE_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_SYMBOL_TABLE_H

#include "tools/common/symbols/inspect.h"

/* As oriel_function_symbol, for a caller that holds the lock. */
const char *oriel_find_function_symbol(struct oriel_code instruction);

#endif
