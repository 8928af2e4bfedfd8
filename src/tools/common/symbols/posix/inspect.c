#include "tools/common/symbols/inspect.h"

struct oriel_code oriel_inspect_code(const void *address) {
    return (struct oriel_code){"", (uintptr_t)address};
}

struct oriel_variable *oriel_inspect_variables(size_t *count) {
    *count = 0;
    return NULL;
}

bool oriel_inspect_imports(bool (*matches)(const char *name)) {
    (void)matches;
    return false;
}

const char *oriel_inspect_stack_top(void) { return NULL; }
