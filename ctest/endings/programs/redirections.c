/* Prints each name for which some library's global offset table leads into liboriel, although
 * liboriel does not export that name. As a library, its entry point is library_main. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <shmem.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void list_table(const struct link_map *module, const uintptr_t *dynamic, int tag,
                       int size_tag) {
    const ElfW(Rela) *table = (const void *)dynamic[tag];
    const ElfW(Sym) *symbols = (const void *)dynamic[DT_SYMTAB];
    for (size_t i = 0; table && i < dynamic[size_tag] / sizeof *table; i++) {
        const char *name =
            (const char *)dynamic[DT_STRTAB] + symbols[ELF64_R_SYM(table[i].r_info)].st_name;
        void *target;
        memcpy((void *)&target, (void *)(module->l_addr + table[i].r_offset), sizeof target);
        Dl_info place;
        if (*name && !strstr(name, "shmem") && dladdr(target, &place) &&
            strstr(place.dli_fname, "/liboriel.so"))
            puts(name);
    }
}

int main(void) {
    shmem_init();
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        if (strstr(module->l_name, "/liboriel.so") || strstr(module->l_name, "vdso")) continue;
        uintptr_t dynamic[DT_JMPREL + 1] = {0};
        for (const ElfW(Dyn) *entry = module->l_ld; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag <= DT_JMPREL) dynamic[entry->d_tag] = entry->d_un.d_ptr;
        list_table(module, dynamic, DT_JMPREL, DT_PLTRELSZ);
        list_table(module, dynamic, DT_RELA, DT_RELASZ);
    }
    shmem_finalize();
    fflush(stdout);
#ifdef CALLS_EXIT
    _exit(0);
#endif
    return 0;
}
