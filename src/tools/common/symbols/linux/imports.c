#include "tools/common/symbols/imports.h"

#include "platform/code_owner.h"
#include "platform/elf_modules.h"

typedef bool name_test(const char *name);

static bool is_matching_import(const struct oriel_elf_slot *slot, void *matches) {
    return slot->is_import && (*(name_test **)matches)(slot->symbol);
}

static bool has_matching_import(const struct oriel_elf_module *module, void *matches) {
    return oriel_module_owner(module->path) != ORIEL_OWNER_RUNTIME &&
           oriel_find_elf_slot(module, is_matching_import, matches);
}

bool oriel_inspect_imports(name_test *matches) {
    return oriel_find_elf_module(has_matching_import, &matches);
}

static bool is_at_address(const struct oriel_elf_slot *slot, void *state) {
    struct oriel_elf_slot *wanted = state;
    if (slot->address == wanted->address) *wanted = *slot;
    return wanted->symbol;
}

static bool has_slot(const struct oriel_elf_module *module, void *wanted) {
    return oriel_find_elf_slot(module, is_at_address, wanted);
}

const char *oriel_symbol_in_slot(uintptr_t address) {
    struct oriel_elf_slot wanted = {.address = address};
    oriel_find_elf_module(has_slot, &wanted);
    return wanted.symbol;
}
