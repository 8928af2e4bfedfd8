/* Rewrites entries in the global offset table of each loaded ELF object. */
#include "platform/redirect.h"

#include "platform/linux/modules.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GLOBAL_DATA = R_X86_64_GLOB_DAT };
#elif defined(__aarch64__)
enum { JUMP_SLOT = R_AARCH64_JUMP_SLOT, GLOBAL_DATA = R_AARCH64_GLOB_DAT };
#else
enum { JUMP_SLOT = -1, GLOBAL_DATA = -1 }; /* matches no relocation */
#endif

struct object {
    uintptr_t base;
    uintptr_t dynamic[DT_JMPREL + 1]; /* by tag */
    uintptr_t read_only_from, read_only_to;
};

struct request {
    const struct oriel_redirection *list;
    bool within_definer;
    unsigned long long loads_before, loads_now;
};

static uintptr_t page_of(uintptr_t address) { return address & -(uintptr_t)getpagesize(); }

static struct object describe(const struct dl_phdr_info *info) {
    struct object object = {.base = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];
        uintptr_t start = object.base + header->p_vaddr;
        if (header->p_type == PT_GNU_RELRO) {
            object.read_only_from = page_of(start);
            object.read_only_to = page_of(start + header->p_memsz);
        }
        /* The loader turns offsets into addresses only in a writable section; the vDSO's is not. */
        if (header->p_type != PT_DYNAMIC || !(header->p_flags & PF_W)) continue;
        for (const ElfW(Dyn) *entry = (void *)start; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag <= DT_JMPREL) object.dynamic[entry->d_tag] = entry->d_un.d_ptr;
    }
    return object;
}

static void write_slot(const struct object *object, uintptr_t slot, uintptr_t value) {
    if (*(uintptr_t *)slot == value) return;
    bool read_only = slot >= object->read_only_from && slot < object->read_only_to;
    if (read_only && mprotect((void *)page_of(slot), 1, PROT_READ | PROT_WRITE) != 0) return;
    *(uintptr_t *)slot = value;
    if (read_only) mprotect((void *)page_of(slot), 1, PROT_READ);
}

static void redirect_table(const struct object *object, int table_tag, int size_tag,
                           const struct request *request) {
    const ElfW(Rela) *table = (void *)object->dynamic[table_tag];
    const ElfW(Sym) *symbols = (void *)object->dynamic[DT_SYMTAB];
    const char *names = (void *)object->dynamic[DT_STRTAB];
    for (size_t i = 0; table && symbols && i < object->dynamic[size_tag] / sizeof *table; i++) {
        int64_t type = ELF64_R_TYPE(table[i].r_info);
        if (type != JUMP_SLOT && type != GLOBAL_DATA) continue;
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        if (symbol->st_shndx != SHN_UNDEF && !request->within_definer) continue;
        const char *name = names + symbol->st_name;
        for (const struct oriel_redirection *wanted = request->list; wanted->name; wanted++)
            if (name[0] == wanted->name[0] && strcmp(name, wanted->name) == 0)
                write_slot(object, object->base + table[i].r_offset, wanted->replacement);
    }
}

static int redirect_object(struct dl_phdr_info *info, size_t size, void *state) {
    (void)size;
    struct request *request = state;
    request->loads_now = info->dlpi_adds;
    if (request->loads_now == request->loads_before) return 1;
    struct object object = describe(info);
    redirect_table(&object, DT_JMPREL, DT_PLTRELSZ, request);
    redirect_table(&object, DT_RELA, DT_RELASZ, request);
    return 0;
}

static bool redirect(const struct oriel_redirection *list, bool within_definer,
                     unsigned long long *loads) {
    struct request request = {list, within_definer, *loads, 0};
    dl_iterate_phdr(redirect_object, &request);
    *loads = request.loads_now;
    return request.loads_now != request.loads_before;
}

void oriel_redirect_calls(const struct oriel_redirection *list) {
    static unsigned long long loads;
    redirect(list, false, &loads);
}

bool oriel_redirect_all_calls(const struct oriel_redirection *list, unsigned long long *loads) {
    return redirect(list, true, loads);
}

bool oriel_can_redirect(void) { return JUMP_SLOT >= 0; }

static int redirect_programs_object(struct dl_phdr_info *info, size_t size, void *list) {
    (void)size;
    if (!oriel_is_programs_module(info->dlpi_name)) return 0;
    struct object object = describe(info);
    struct request request = {.list = list};
    redirect_table(&object, DT_JMPREL, DT_PLTRELSZ, &request);
    redirect_table(&object, DT_RELA, DT_RELASZ, &request);
    return 0;
}

void oriel_redirect_programs_calls(const struct oriel_redirection *list) {
    dl_iterate_phdr(redirect_programs_object, (void *)list);
}
