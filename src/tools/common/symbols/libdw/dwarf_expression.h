/* Evaluates the DWARF expressions that give a local variable's place, or an array's bound. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_DWARF_EXPRESSION_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_DWARF_EXPRESSION_H

#include "tools/common/symbols/local_variables.h"

#include <elfutils/libdw.h>

struct oriel_dwarf_frame {
    const struct oriel_frame_state *state;
    uint64_t pc; /* within its file */
    uintptr_t base;
};

enum oriel_dwarf_result {
    ORIEL_DWARF_UNKNOWN,
    ORIEL_DWARF_ADDRESS,
    ORIEL_DWARF_VALUE, /* of a variable that is not in memory */
};

/* The attribute may be NULL. */
enum oriel_dwarf_result oriel_dwarf_evaluate(const struct oriel_dwarf_frame *frame,
                                             Dwarf_Attribute *attribute, uint64_t *result);

/* For a variable that the optimizer has split up: reads those of its first `count` words that are
 * pieces of their own. False if it has no pieces. */
bool oriel_dwarf_read_pieces(const struct oriel_dwarf_frame *frame, Dwarf_Attribute *attribute,
                             uintptr_t *words, size_t count);

/* The number of elements in one dimension of an array, or 0 if that is unknown. `first` starts as
 * the language's lowest index, and becomes the dimension's. `frame` may be NULL. */
uint64_t oriel_dwarf_extent(const struct oriel_dwarf_frame *frame, Dwarf_Die *range,
                            int64_t *first);

/* The value of a constant attribute, or 0. */
Dwarf_Word oriel_dwarf_number(Dwarf_Die *entry, unsigned name);

#endif
