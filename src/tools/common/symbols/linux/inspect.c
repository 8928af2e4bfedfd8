#include "tools/common/symbols/inspect.h"

#include "platform/code_owner.h"
#include "platform/elf_modules.h"
#include "tools/common/symbols/python_frames.h"

static bool holds_code(const struct oriel_elf_module *module, void *state) {
    struct oriel_code *code = state;
    for (const oriel_elf_segment *each = module->segments; each < module->segments_end; each++) {
        struct oriel_elf_span span = oriel_elf_segment_span(module, each);
        if (each->p_type != PT_LOAD || code->offset < span.start || code->offset >= span.end)
            continue;
        code->module = module->path[0] ? module->path : oriel_executable_path();
        code->offset -= module->base;
        return true;
    }
    return false;
}

struct oriel_code oriel_inspect_code(const void *address) {
    if (oriel_as_python_frame(address)) return oriel_as_python_frame(address)->code;
    struct oriel_code code = {"", (uintptr_t)address};
    oriel_find_elf_module(holds_code, &code);
    return code;
}

static bool save_base(const struct oriel_elf_module *module, void *base) {
    *(uintptr_t *)base = module->base;
    return true;
}

uintptr_t oriel_executable_base(void) {
    uintptr_t base = 0;
    oriel_find_elf_module(save_base, &base);
    return base;
}
