#include "tools/common/symbols/imports.h"

#include <stddef.h>

bool oriel_inspect_imports(bool (*matches)(const char *name)) {
    (void)matches;
    return false;
}

const char *oriel_symbol_in_slot(uintptr_t address) {
    (void)address;
    return NULL;
}
