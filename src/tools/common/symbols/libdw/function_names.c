/* A function is named by its symbol, which in C++ includes its class and its parameters. But GCC
 * records none for a function that is local to its file, such as a lambda or a template that takes
 * one. If such a function is inlined, its name is put together from the scopes around it. */
#include "tools/common/symbols/libdw/function_names.h"

#include "tools/common/symbols/libdw/symbol_table.h"
#include "tools/common/symbols/names.h"
#include "tools/common/text.h"

#include <dwarf.h>
#include <stdlib.h>

enum { MOST_LINKS = 16 };

static const char *text_of(Dwarf_Die *entry, unsigned name) {
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &(Dwarf_Attribute){0}));
}

/* The entry that stands inside the function's namespace or class. */
static Dwarf_Die declaration_of(Dwarf_Die entry) {
    for (int links = 0; links < MOST_LINKS; links++) {
        Dwarf_Attribute link;
        if (!dwarf_attr(&entry, DW_AT_abstract_origin, &link) &&
            !dwarf_attr(&entry, DW_AT_specification, &link))
            break;
        if (!dwarf_formref_die(&link, &entry)) break;
    }
    return entry;
}

/* Entries are stored in the order of a walk, so it is the last child that does not start later. */
static bool step_towards(Dwarf_Die *scope, Dwarf_Off target) {
    Dwarf_Die child;
    bool found = false;
    for (int end = dwarf_child(scope, &child); !end && dwarf_dieoffset(&child) <= target;
         end = dwarf_siblingof(&child, &child)) {
        *scope = child;
        found = true;
    }
    return found;
}

static void print_scope(FILE *to, Dwarf_Die *scope) {
    const char *name = dwarf_diename(scope);
    int tag = dwarf_tag(scope);
    if (name)
        fprintf(to, "%s::", name);
    else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
        fputs("{unnamed}::", to); /* as the class of a lambda is */
}

static char *qualified_name(Dwarf_Die *function, const char *name) {
    Dwarf_Die declaration = declaration_of(*function), scope;
    Dwarf_Off target = dwarf_dieoffset(&declaration);
    char *text;
    size_t length;
    FILE *to = oriel_open_text(&text, &length);
    if (dwarf_diecu(&declaration, &scope, NULL, NULL))
        while (step_towards(&scope, target) && dwarf_dieoffset(&scope) != target)
            print_scope(to, &scope);
    fputs(name, to);
    fclose(to);
    return text;
}

static int language_of(Dwarf_Die *entry) {
    Dwarf_Die unit;
    return dwarf_srclang(dwarf_diecu(entry, &unit, NULL, NULL));
}

static bool is_fortran(int language) {
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

static bool is_c(int language) {
    return language == DW_LANG_C89 || language == DW_LANG_C99 || language == DW_LANG_C11;
}

char *oriel_function_name(Dwarf_Die *function, struct oriel_code instruction) {
    const char *name = text_of(function, DW_AT_name),
               *symbol = text_of(function, DW_AT_linkage_name);
    if (!symbol) symbol = text_of(function, DW_AT_MIPS_linkage_name); /* before DWARF 4 */
    if (symbol) return oriel_format("%s", symbol);
    int language = language_of(function);
    if (name && is_c(language)) return oriel_format("%s", name);
    if (dwarf_tag(function) == DW_TAG_subprogram) symbol = oriel_find_function_symbol(instruction);
    if (symbol && (!name || oriel_is_mangled(symbol) || is_fortran(language)))
        return oriel_format("%s", symbol);
    if (!name || is_fortran(language)) return oriel_format("%s", name ? name : "");
    return qualified_name(function, name);
}
