/* The files of modules. Each is opened once and stays mapped, with what has been read of it. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_FILES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LIBDW_FILES_H

#include <gelf.h>
#include <stdbool.h>

struct oriel_debug_file {
    struct oriel_debug_file *next;
    const char *path;
    Elf *elf;      /* NULL if the file cannot be read */
    Elf *separate; /* the file that its debug information was moved to, or NULL */
    /* Each is NULL until it is first needed. */
    struct oriel_symbol_table *symbols;
    struct oriel_unit_index *units;
};

/* libdw is not thread-safe, so every call into this folder needs this lock. */
void oriel_debug_files_lock(void);
void oriel_debug_files_unlock(void);

/* For a thread that reads on behalf of the one that holds the lock. */
void oriel_debug_files_assist(bool reading);

struct oriel_debug_file *oriel_debug_file(const char *module);

/* NULL if there is none. */
Elf_Scn *oriel_section_of_type(Elf *elf, unsigned type);

#endif
