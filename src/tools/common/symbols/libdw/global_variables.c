/* DWARF has no index of variables by their addresses, so this reads all the units. */
#include "base/errors.h"
#include "platform/code_owner.h"
#include "tools/common/symbols/libdw/files.h"
#include "tools/common/symbols/libdw/symbol_table.h"
#include "tools/common/symbols/libdw/type_entries.h"
#include "tools/common/symbols/libdw/units.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

/* A very large program would otherwise take seconds to start. */
enum { MOST_DEBUG_BYTES = 16 << 20 };

static struct oriel_typed_variable *globals;
static size_t global_count, room;

/* 0 unless the variable has one fixed address. */
static Dwarf_Addr address_of(Dwarf_Die *variable) {
    Dwarf_Attribute location, indexed;
    Dwarf_Op *ops;
    size_t length;
    Dwarf_Addr address;
    if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &location), &ops, &length) ||
        length != 1)
        return 0;
    if (ops->atom == DW_OP_addr) return ops->number;
    bool is_indexed = ops->atom == DW_OP_addrx || ops->atom == DW_OP_GNU_addr_index;
    return is_indexed && !dwarf_getlocation_attr(&location, ops, &indexed) &&
                   !dwarf_formaddr(&indexed, &address)
               ? address
               : 0;
}

static void append(const struct oriel_typed_variable *variable) {
    if (global_count == room) {
        room = 2 * room + 16;
        struct oriel_typed_variable *larger = oriel_allocate(room, sizeof *larger);
        if (global_count) memcpy(larger, globals, global_count * sizeof *larger);
        free(globals);
        globals = larger;
    }
    globals[global_count++] = *variable;
}

static void add_variable(Dwarf_Die *entry) {
    struct oriel_typed_variable variable;
    Dwarf_Addr address = address_of(entry);
    if (address <= 1 || !oriel_read_variable(entry, NULL, &variable)) return;
    variable.address = (const char *)(oriel_executable_base() + address);
    append(&variable);
}

/* When it optimizes, gfortran may give no places for a common block's variables. They follow each
 * other, and that is trusted if they then fill the block's symbol. */
static void lay_out_common_block(Dwarf_Die *block) {
    const char *symbol =
        dwarf_formstring(dwarf_attr(block, DW_AT_linkage_name, &(Dwarf_Attribute){0}));
    struct oriel_variable whole = oriel_find_global(symbol ? symbol : "");
    size_t first = global_count, offset = 0;
    struct oriel_typed_variable variable;
    Dwarf_Die child;
    for (int end = dwarf_child(block, &child);
         !end && whole.bytes && !address_of(&child) && oriel_read_variable(&child, NULL, &variable);
         end = dwarf_siblingof(&child, &child)) {
        const struct oriel_data_type *element = oriel_innermost_element(variable.type);
        size_t alignment = element->bytes / (element->kind == ORIEL_DATA_COMPLEX ? 2 : 1);
        if (oriel_is_number(element) && alignment) offset += -offset % alignment;
        variable.address = whole.start + offset;
        offset += variable.type->bytes;
        append(&variable);
    }
    if (offset != whole.bytes) global_count = first;
}

static void read_scope(Dwarf_Die *scope) {
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        switch (dwarf_tag(&child)) {
        case DW_TAG_variable: add_variable(&child); break;
        case DW_TAG_subprogram:
        case DW_TAG_lexical_block:
        case DW_TAG_namespace:
        case DW_TAG_module: read_scope(&child); break;
        case DW_TAG_common_block:
            read_scope(&child);
            lay_out_common_block(&child);
            break;
        default: break;
        }
    }
}

static void read_units(Dwarf *dwarf) {
    Dwarf_Die entry, split;
    uint8_t type;
    for (Dwarf_CU *unit = NULL; !dwarf_get_units(dwarf, unit, &unit, NULL, &type, &entry, &split) &&
                                dwarf_dieoffset(&entry) < MOST_DEBUG_BYTES;)
        read_scope(type == DW_UT_skeleton && split.cu ? &split : &entry);
}

const struct oriel_typed_variable *oriel_typed_globals(size_t *count) {
    static bool is_read;
    oriel_debug_files_lock();
    if (!is_read) read_units(oriel_module_dwarf(oriel_executable_path()));
    is_read = true;
    oriel_debug_files_unlock();
    *count = global_count;
    return globals;
}
