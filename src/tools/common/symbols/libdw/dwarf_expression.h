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

/* Replaces an address with the word there. False if that is outside the frame. */
bool oriel_dwarf_dereference(const struct oriel_dwarf_frame *frame, uint64_t *word);

#endif
