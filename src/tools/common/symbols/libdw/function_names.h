#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_FUNCTION_NAMES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_FUNCTION_NAMES_H

#include "tools/common/symbols/inspect.h"

#include <elfutils/libdw.h>

/* Of a function or an inlined call that holds the instruction. The name may be mangled, and is
 * empty if unknown. The caller frees it. */
char *oriel_function_name(Dwarf_Die *function, struct oriel_code instruction);

#endif
