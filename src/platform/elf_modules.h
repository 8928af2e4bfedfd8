/* The executable and its shared libraries, as the loader has put them into memory. */
#ifndef ORIEL_PLATFORM_ELF_MODULES_H
#define ORIEL_PLATFORM_ELF_MODULES_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef ElfW(Phdr) oriel_elf_segment;

struct oriel_elf_module {
    const char *path; /* empty for the executable */
    uintptr_t base;   /* what the loader has added to the addresses in the file */
    const oriel_elf_segment *segments, *segments_end;
    unsigned long long loads; /* how many modules the process has loaded so far */
};

struct oriel_elf_span {
    uintptr_t start, end;
};

/* A word that the loader fills with the address of a symbol. */
struct oriel_elf_slot {
    uintptr_t address;
    const char *symbol;
    bool is_import; /* the module does not define the symbol itself */
    unsigned relocation_type;
};

/* Each of these walks stops when `visit` returns true, and returns whether it did. The executable
 * is the first module. */
bool oriel_find_elf_module(bool (*visit)(const struct oriel_elf_module *module, void *state),
                           void *state);
bool oriel_find_elf_slot(const struct oriel_elf_module *module,
                         bool (*visit)(const struct oriel_elf_slot *slot, void *state),
                         void *state);

/* Whether the module was linked with the library of that file name. */
bool oriel_elf_module_needs(const struct oriel_elf_module *module, const char *library);

/* Whether the module exports the symbol. False for a module without GNU's hash table. */
bool oriel_elf_module_defines(const struct oriel_elf_module *module, const char *symbol);

struct oriel_elf_span oriel_elf_segment_span(const struct oriel_elf_module *module,
                                             const oriel_elf_segment *segment);

/* What the loader makes read-only once it has filled in the slots. It ends at a page's start. */
struct oriel_elf_span oriel_elf_relocated_span(const struct oriel_elf_module *module);

#endif
