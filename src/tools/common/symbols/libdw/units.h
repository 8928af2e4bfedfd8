/* Finds the compilation unit and the function that hold an instruction. A unit is read only when
 * an address in it is first asked for, so a large program costs little more than a small one. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_UNITS_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_UNITS_H

#include "tools/common/symbols/inspect.h"

#include <elfutils/libdw.h>

struct oriel_unit;

/* NULL if the module has no debug information. */
Dwarf *oriel_module_dwarf(const char *module);

/* NULL if the instruction has no debug information. */
struct oriel_unit *oriel_unit_at(struct oriel_code instruction);

/* The entry that has the unit's lines and files. */
Dwarf_Die *oriel_unit_entry(struct oriel_unit *unit);

/* The function whose stack frame the instruction uses, so not one that is inlined there. */
bool oriel_unit_function_at(struct oriel_unit *unit, uintptr_t offset, Dwarf_Die *function);

/* Comes before any call of libdw for lines or files. False if the unit has none. */
bool oriel_unit_read_lines(struct oriel_unit *unit);

#endif
