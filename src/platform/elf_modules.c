#include "platform/elf_modules.h"

#include <string.h>
#include <unistd.h>

struct walk {
    bool (*visit)(const struct oriel_elf_module *module, void *state);
    void *state;
    bool past_executable;
};

static int visit_module(struct dl_phdr_info *info, size_t size, void *state) {
    (void)size;
    struct walk *walk = state;
    struct oriel_elf_module module = {walk->past_executable ? info->dlpi_name : "", info->dlpi_addr,
                                      info->dlpi_phdr, info->dlpi_phdr + info->dlpi_phnum,
                                      info->dlpi_adds};
    walk->past_executable = true;
    return walk->visit(&module, walk->state);
}

bool oriel_find_elf_module(bool (*visit)(const struct oriel_elf_module *module, void *state),
                           void *state) {
    return dl_iterate_phdr(visit_module, &(struct walk){visit, state, false});
}

struct oriel_elf_span oriel_elf_segment_span(const struct oriel_elf_module *module,
                                             const oriel_elf_segment *segment) {
    uintptr_t start = module->base + segment->p_vaddr;
    return (struct oriel_elf_span){start, start + segment->p_memsz};
}

static struct oriel_elf_span span_of_type(const struct oriel_elf_module *module, unsigned type) {
    for (const oriel_elf_segment *each = module->segments; each < module->segments_end; each++)
        if (each->p_type == type) return oriel_elf_segment_span(module, each);
    return (struct oriel_elf_span){0};
}

struct oriel_elf_span oriel_elf_relocated_span(const struct oriel_elf_module *module) {
    struct oriel_elf_span span = span_of_type(module, PT_GNU_RELRO);
    span.end &= -(uintptr_t)sysconf(_SC_PAGESIZE);
    return span.end < span.start ? (struct oriel_elf_span){0} : span;
}

/* 0 if the dynamic section has no such entry. */
static uintptr_t dynamic_entry(const struct oriel_elf_module *module, long tag) {
    const ElfW(Dyn) *entry = (void *)span_of_type(module, PT_DYNAMIC).start;
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_ptr;
    return 0;
}

/* Not every loader turns these entries from offsets into addresses. */
static const void *dynamic_table(const struct oriel_elf_module *module, long tag) {
    uintptr_t entry = dynamic_entry(module, tag);
    return (const void *)(entry && entry < module->base ? entry + module->base : entry);
}

bool oriel_elf_module_needs(const struct oriel_elf_module *module, const char *library) {
    const char *names = dynamic_table(module, DT_STRTAB);
    const ElfW(Dyn) *entry = (void *)span_of_type(module, PT_DYNAMIC).start;
    for (; names && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag != DT_NEEDED) continue;
        const char *path = names + entry->d_un.d_val, *slash = strrchr(path, '/');
        if (!strcmp(slash ? slash + 1 : path, library)) return true;
    }
    return false;
}

/* dlsym would need a handle, and dlopen would run the constructors of a module that is waiting for
 * its turn. */
bool oriel_elf_module_defines(const struct oriel_elf_module *module, const char *symbol) {
    const struct {
        uint32_t bucket_count, first_symbol, filter_words, filter_shift;
        ElfW(Addr) filter[];
    } *table = dynamic_table(module, DT_GNU_HASH);
    if (!table || !table->bucket_count) return false;
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
    const uint32_t *chains = buckets + table->bucket_count;
    const ElfW(Sym) *symbols = dynamic_table(module, DT_SYMTAB);
    const char *names = dynamic_table(module, DT_STRTAB);

    uint32_t hash = 5381;
    for (const char *letter = symbol; *letter; letter++) hash = hash * 33 + (unsigned char)*letter;
    for (uint32_t i = buckets[hash % table->bucket_count]; i; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF && !strcmp(names + symbols[i].st_name, symbol))
            return true;
        if (chains[i - table->first_symbol] & 1) break; /* the bucket's last */
    }
    return false;
}

bool oriel_find_elf_slot(const struct oriel_elf_module *module,
                         bool (*visit)(const struct oriel_elf_slot *slot, void *state),
                         void *state) {
    static const struct {
        long table, bytes;
    } tags[] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const ElfW(Sym) *symbols = dynamic_table(module, DT_SYMTAB);
    const char *names = dynamic_table(module, DT_STRTAB);
    for (size_t t = 0; symbols && t < sizeof tags / sizeof *tags; t++) {
        const ElfW(Rela) *table = dynamic_table(module, tags[t].table);
        size_t count = table ? dynamic_entry(module, tags[t].bytes) / sizeof *table : 0;
        for (size_t i = 0; i < count; i++) {
            if (ELF64_R_SYM(table[i].r_info) == STN_UNDEF) continue;
            const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
            struct oriel_elf_slot slot = {module->base + table[i].r_offset, names + symbol->st_name,
                                          symbol->st_shndx == SHN_UNDEF,
                                          (unsigned)ELF64_R_TYPE(table[i].r_info)};
            if (visit(&slot, state)) return true;
        }
    }
    return false;
}
