#include "tools/common/symbols/inspect.h"

#include "tools/common/symbols/python_frames.h"

struct oriel_code oriel_inspect_code(const void *address) {
    if (oriel_as_python_frame(address)) return oriel_as_python_frame(address)->code;
    return (struct oriel_code){"", (uintptr_t)address};
}

uintptr_t oriel_executable_base(void) { return 0; }
