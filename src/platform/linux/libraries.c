#include "platform/libraries.h"

#include "platform/elf_modules.h"

struct search {
    const char *symbol;
    size_t to_skip;
    const char *path;
};

static bool is_wanted(const struct oriel_elf_module *module, void *state) {
    struct search *search = state;
    search->path = module->path;
    return module->path[0] && oriel_elf_module_defines(module, search->symbol) &&
           search->to_skip-- == 0;
}

const char *oriel_library_defining(const char *symbol, size_t index) {
    struct search search = {symbol, index, NULL};
    return oriel_find_elf_module(is_wanted, &search) ? search.path : NULL;
}
