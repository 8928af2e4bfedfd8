/* Functions and globals by their ELF symbols, which need no -g. */
#include "tools/common/symbols/libdw/symbol_table.h"

#include "base/errors.h"
#include "platform/code_owner.h"
#include "tools/common/symbols/libdw/files.h"

#include <string.h>

struct oriel_symbol_table {
    bool is_complete; /* a stripped file has only the symbols that it exports */
    size_t count;
    struct symbol {
        uintptr_t start;
        size_t bytes;
        const char *name;
        int type;
    } symbols[];
};

static struct oriel_symbol_table *read_table(const struct oriel_debug_file *file) {
    Elf *elf = oriel_section_of_type(file->separate, SHT_SYMTAB) ? file->separate : file->elf;
    Elf_Scn *complete = oriel_section_of_type(elf, SHT_SYMTAB);
    Elf_Scn *section = complete ? complete : oriel_section_of_type(elf, SHT_DYNSYM);
    GElf_Shdr header = {0};
    Elf_Data *data = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    size_t count = data ? data->d_size / gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT) : 0;
    struct oriel_symbol_table *table =
        oriel_allocate(1, sizeof *table + count * sizeof *table->symbols);
    table->is_complete = complete;
    GElf_Sym entry;
    for (size_t i = 0; i < count && gelf_getsym(data, (int)i, &entry); i++) {
        const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
        if (name && entry.st_size && entry.st_shndx != SHN_UNDEF)
            table->symbols[table->count++] =
                (struct symbol){entry.st_value, entry.st_size, name, GELF_ST_TYPE(entry.st_info)};
    }
    return table;
}

static const struct oriel_symbol_table *table_of(const char *module) {
    struct oriel_debug_file *file = oriel_debug_file(module);
    if (!file->symbols) file->symbols = read_table(file);
    return file->symbols;
}

const char *oriel_find_function_symbol(struct oriel_code instruction) {
    const struct oriel_symbol_table *table = table_of(instruction.module);
    for (const struct symbol *each = table->symbols; each < table->symbols + table->count; each++)
        if (each->type == STT_FUNC && instruction.offset - each->start < each->bytes)
            return each->name;
    return NULL;
}

const char *oriel_function_symbol(struct oriel_code instruction) {
    oriel_debug_files_lock();
    const char *name = oriel_find_function_symbol(instruction);
    oriel_debug_files_unlock();
    return name;
}

struct oriel_variable oriel_find_global(const char *symbol) {
    const struct oriel_symbol_table *table = table_of(oriel_executable_path());
    for (const struct symbol *each = table->symbols; each < table->symbols + table->count; each++)
        if (each->type == STT_OBJECT && !strcmp(each->name, symbol))
            return (struct oriel_variable){(const char *)(oriel_executable_base() + each->start),
                                           each->bytes, each->name};
    return (struct oriel_variable){0};
}

struct oriel_variable *oriel_global_variables(size_t *count) {
    oriel_debug_files_lock();
    const struct oriel_symbol_table *table = table_of(oriel_executable_path());
    oriel_debug_files_unlock();
    uintptr_t base = oriel_executable_base();
    struct oriel_variable *variables = oriel_allocate(table->count + 1, sizeof *variables);
    *count = 0;
    for (const struct symbol *each = table->symbols; each < table->symbols + table->count; each++)
        if (table->is_complete && each->type == STT_OBJECT)
            variables[(*count)++] = (struct oriel_variable){(const char *)(base + each->start),
                                                            each->bytes, each->name};
    return variables;
}
