/* Turns DWARF's entries for types into those of data_types.h. Each is converted once. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_TYPE_ENTRIES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_TYPE_ENTRIES_H

#include "tools/common/symbols/libdw/dwarf_expression.h"
#include "tools/common/symbols/typed_variables.h"

/* Fills in all but the variable's place. `frame` gives the bounds of variable-length arrays, and
 * may be NULL. False for a variable that the compiler has added, or that has no type. */
bool oriel_read_variable(Dwarf_Die *entry, const struct oriel_dwarf_frame *frame,
                         struct oriel_typed_variable *variable);

#endif
