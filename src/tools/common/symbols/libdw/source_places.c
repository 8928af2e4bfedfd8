/* The line of an instruction, and those of the inlined calls that lead to it. */
#include "base/errors.h"
#include "tools/common/symbols/debug_info.h"
#include "tools/common/symbols/libdw/dwarf_expression.h"
#include "tools/common/symbols/libdw/files.h"
#include "tools/common/symbols/libdw/function_names.h"
#include "tools/common/symbols/libdw/symbol_table.h"
#include "tools/common/symbols/libdw/units.h"
#include "tools/common/text.h"

#include <dwarf.h>

/* Steps into the block or the inlined call that holds the address. */
static bool step_inside(Dwarf_Die *scope, Dwarf_Addr address) {
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_lexical_block) continue;
        if (dwarf_haspc(&child, address) != 1) continue;
        *scope = child;
        return true;
    }
    return false;
}

static bool step_into_inlined_call(Dwarf_Die *scope, Dwarf_Addr address) {
    while (step_inside(scope, address))
        if (dwarf_tag(scope) == DW_TAG_inlined_subroutine) return true;
    return false;
}

/* A relative path starts from the folder in which the compiler ran. */
static void set_line(struct oriel_source_place *place, Dwarf_Die *unit, const char *file,
                     int line) {
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &(Dwarf_Attribute){0}));
    place->line = file ? line : 0;
    if (!place->line)
        place->file = "";
    else if (file[0] != '/' && folder && folder[0] == '/')
        place->file = oriel_format("%s/%s", folder, file);
    else
        place->file = file;
}

static void set_line_of_address(struct oriel_source_place *place, Dwarf_Die *unit,
                                Dwarf_Addr address) {
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line = 0;
    dwarf_lineno(row, &line);
    set_line(place, unit, dwarf_linesrc(row, NULL, NULL), line);
}

static void set_line_of_call(struct oriel_source_place *place, Dwarf_Die *unit, Dwarf_Die *call) {
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    set_line(place, unit,
             dwarf_filesrc(files, oriel_dwarf_number(call, DW_AT_call_file), NULL, NULL),
             (int)oriel_dwarf_number(call, DW_AT_call_line));
}

static void set_function(struct oriel_source_place *place, Dwarf_Die *function,
                         struct oriel_code instruction) {
    place->function = oriel_function_name(function, instruction);
    place->is_main = dwarf_hasattr_integrate(function, DW_AT_main_subprogram);
}

static struct oriel_source_place *find_places(struct oriel_code instruction, size_t *count) {
    struct oriel_unit *unit = oriel_unit_at(instruction);
    *count = 0;
    if (!unit || !oriel_unit_read_lines(unit)) return NULL;
    Dwarf_Die function = {0};
    bool has_entry = oriel_unit_function_at(unit, instruction.offset, &function);
    *count = 1;
    for (Dwarf_Die scope = function;
         has_entry && step_into_inlined_call(&scope, instruction.offset);)
        ++*count;

    struct oriel_source_place *places = oriel_allocate(*count, sizeof *places);
    for (struct oriel_source_place *place = places + *count - 1; place > places; place--) {
        set_function(place, &function, instruction);
        step_into_inlined_call(&function, instruction.offset);
        set_line_of_call(place, oriel_unit_entry(unit), &function);
    }
    set_line_of_address(places, oriel_unit_entry(unit), instruction.offset);
    if (has_entry) {
        set_function(places, &function, instruction);
    } else { /* as in assembly, or with Clang's -gline-tables-only */
        const char *symbol = oriel_find_function_symbol(instruction);
        places->function = oriel_format("%s", symbol ? symbol : "");
    }
    return places;
}

struct oriel_source_place *oriel_source_places(struct oriel_code instruction, size_t *count) {
    oriel_debug_files_lock();
    struct oriel_source_place *places = find_places(instruction, count);
    oriel_debug_files_unlock();
    return places;
}
