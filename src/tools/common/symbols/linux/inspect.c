/* Looks at the loaded modules and their ELF symbol tables. */
#include "tools/common/symbols/inspect.h"

#include "platform/linux/modules.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char own_executable[] = "/proc/self/exe";

struct extent {
    uintptr_t start, end;
};

static struct extent extent_of(const struct dl_phdr_info *module) {
    struct extent extent = {UINTPTR_MAX, 0};
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &module->dlpi_phdr[i];
        if (header->p_type != PT_LOAD) continue;
        uintptr_t start = module->dlpi_addr + header->p_vaddr;
        if (start < extent.start) extent.start = start;
        extent.end = start + header->p_memsz;
    }
    return extent;
}

static int match_code(struct dl_phdr_info *module, size_t size, void *state) {
    (void)size;
    static char executable[PATH_MAX];
    struct oriel_code *code = state;
    struct extent extent = extent_of(module);
    if (code->offset < extent.start || code->offset >= extent.end) return 0;
    if (!executable[0] && readlink(own_executable, executable, sizeof executable - 1) < 0) return 1;
    code->module = module->dlpi_name[0] ? module->dlpi_name : executable;
    code->offset -= module->dlpi_addr;
    return 1;
}

struct oriel_code oriel_inspect_code(const void *address) {
    struct oriel_code code = {"", (uintptr_t)address};
    dl_iterate_phdr(match_code, &code);
    return code;
}

struct symbols {
    char *file;
    size_t file_bytes;
    const ElfW(Sym) * entries;
    size_t count;
    const char *names;
};

/* The loader has accepted the file but never looks at its sections, so they are checked here. */
static struct symbols map_symbols(const char *path, unsigned section_type) {
    struct symbols symbols = {0};
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return symbols;
    size_t size = fstat(descriptor, &status) ? 0 : (size_t)status.st_size;
    char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (file == MAP_FAILED) return symbols;
    symbols = (struct symbols){.file = file, .file_bytes = size};
    const ElfW(Ehdr) *header = (void *)file;
    if (header->e_shoff + header->e_shnum * sizeof(ElfW(Shdr)) > size) return symbols;
    const ElfW(Shdr) *sections = (void *)(file + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != section_type || table->sh_link >= header->e_shnum) continue;
        const ElfW(Shdr) *names = &sections[table->sh_link];
        if (table->sh_offset + table->sh_size > size || names->sh_offset + names->sh_size > size)
            continue;
        symbols.entries = (void *)(file + table->sh_offset);
        symbols.count = table->sh_size / sizeof *symbols.entries;
        symbols.names = file + names->sh_offset;
    }
    return symbols;
}

static int save_load_address(struct dl_phdr_info *module, size_t size, void *address) {
    (void)size;
    *(uintptr_t *)address = module->dlpi_addr;
    return 1; /* the executable comes first */
}

struct oriel_variable *oriel_inspect_variables(size_t *count) {
    static struct symbols symbols;
    if (!symbols.file) symbols = map_symbols(own_executable, SHT_SYMTAB);
    uintptr_t load_address = 0;
    dl_iterate_phdr(save_load_address, &load_address);
    struct oriel_variable *variables = calloc(symbols.count + 1, sizeof *variables);
    *count = 0;
    for (size_t i = 0; variables && i < symbols.count; i++) {
        const ElfW(Sym) *symbol = &symbols.entries[i];
        if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_size)
            variables[(*count)++] =
                (struct oriel_variable){(const char *)(load_address + symbol->st_value),
                                        symbol->st_size, symbols.names + symbol->st_name};
    }
    return variables;
}

static int find_import(struct dl_phdr_info *module, size_t size, void *state) {
    (void)size;
    bool (*matches)(const char *) = *(bool (**)(const char *))state;
    const char *path = module->dlpi_name[0] ? module->dlpi_name : own_executable;
    if (!oriel_is_programs_module(path)) return 0;
    struct symbols symbols = map_symbols(path, SHT_DYNSYM);
    bool found = false;
    for (size_t i = 0; i < symbols.count && !found; i++)
        found = symbols.entries[i].st_shndx == SHN_UNDEF &&
                matches(symbols.names + symbols.entries[i].st_name);
    if (symbols.file) munmap(symbols.file, symbols.file_bytes);
    return found;
}

bool oriel_inspect_imports(bool (*matches)(const char *name)) {
    return dl_iterate_phdr(find_import, &matches);
}

const char *oriel_inspect_stack_top(void) {
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes)) return NULL;
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    return (const char *)lowest + bytes;
}
