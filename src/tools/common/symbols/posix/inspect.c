#include "tools/common/symbols/inspect.h"

struct oriel_code oriel_inspect_code(const void *address) {
    return (struct oriel_code){"", (uintptr_t)address};
}

uintptr_t oriel_executable_base(void) { return 0; }
