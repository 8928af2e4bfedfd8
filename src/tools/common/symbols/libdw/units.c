#include "tools/common/symbols/libdw/units.h"

#include "base/errors.h"
#include "tools/common/symbols/large_stack.h"
#include "tools/common/symbols/libdw/files.h"

#include <stdlib.h>
#include <string.h>

struct code_ranges {
    struct code_range {
        Dwarf_Addr start, end;
        Dwarf_Die entry;
        struct oriel_unit *unit; /* of a unit's range, once it is asked for */
    } * ranges;
    size_t count, room;
};

/* libdw's own index needs .debug_aranges, which Clang does not write. */
struct oriel_unit_index {
    Dwarf *dwarf;
    struct code_ranges code;
};

struct oriel_unit {
    Dwarf_Die entry;
    struct code_ranges functions;
    bool has_lines;
};

static void add_range(struct code_ranges *list, struct code_range range) {
    if (list->count == list->room) {
        list->room = 2 * list->room + 16;
        struct code_range *larger = oriel_allocate(list->room, sizeof *larger);
        if (list->count) memcpy(larger, list->ranges, list->count * sizeof *larger);
        free(list->ranges);
        list->ranges = larger;
    }
    list->ranges[list->count++] = range;
}

/* Linkers give the code that they discard the address 0 or 1, from where it may cover real code. */
static int add_ranges_of(Dwarf_Die *entry, void *list) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
        if (start > 1) add_range(list, (struct code_range){start, end, *entry, NULL});
    return DWARF_CB_OK;
}

static struct code_range *range_around(const struct code_ranges *list, Dwarf_Addr address) {
    for (size_t i = 0; i < list->count; i++)
        if (list->ranges[i].start <= address && address < list->ranges[i].end)
            return &list->ranges[i];
    return NULL;
}

static struct oriel_unit_index *index_units(const struct oriel_debug_file *file) {
    struct oriel_unit_index *index = oriel_allocate(1, sizeof *index);
    Elf *elf = file->separate ? file->separate : file->elf;
    index->dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    Dwarf_Die entry;
    for (Dwarf_CU *unit = NULL;
         !dwarf_get_units(index->dwarf, unit, &unit, NULL, NULL, &entry, NULL);)
        add_ranges_of(&entry, &index->code);
    return index;
}

static struct oriel_unit *read_unit(Dwarf_Die entry) {
    struct oriel_unit *unit = oriel_allocate(1, sizeof *unit);
    unit->entry = entry;
    /* With -gsplit-dwarf the functions are in a file of their own. */
    Dwarf_Die split = {0};
    dwarf_cu_info(entry.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    dwarf_getfuncs(split.cu ? &split : &entry, add_ranges_of, &unit->functions, 0);
    return unit;
}

static struct oriel_unit_index *units_of(const char *module) {
    struct oriel_debug_file *file = oriel_debug_file(module);
    if (!file->units) file->units = index_units(file);
    return file->units;
}

Dwarf *oriel_module_dwarf(const char *module) { return units_of(module)->dwarf; }

struct oriel_unit *oriel_unit_at(struct oriel_code instruction) {
    const struct code_ranges *code = &units_of(instruction.module)->code;
    struct code_range *found = range_around(code, instruction.offset);
    if (!found || found->unit) return found ? found->unit : NULL;
    struct oriel_unit *unit = read_unit(found->entry);
    for (size_t i = 0; i < code->count; i++)
        if (code->ranges[i].entry.cu == unit->entry.cu) code->ranges[i].unit = unit;
    return unit;
}

Dwarf_Die *oriel_unit_entry(struct oriel_unit *unit) { return &unit->entry; }

bool oriel_unit_function_at(struct oriel_unit *unit, uintptr_t offset, Dwarf_Die *function) {
    const struct code_range *found = range_around(&unit->functions, offset);
    if (found) *function = found->entry;
    return found;
}

static void *read_lines(void *state) {
    struct oriel_unit *unit = state;
    oriel_debug_files_assist(true);
    unit->has_lines = !dwarf_getsrclines(&unit->entry, &(Dwarf_Lines *){NULL}, &(size_t){0});
    oriel_debug_files_assist(false);
    return NULL;
}

bool oriel_unit_read_lines(struct oriel_unit *unit) {
    if (!unit->has_lines) oriel_run_on_large_stack(read_lines, unit);
    return unit->has_lines;
}
