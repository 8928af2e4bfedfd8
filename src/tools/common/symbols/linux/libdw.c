#include "tools/common/symbols/linux/libdw.h"

#include <dlfcn.h>

struct oriel_libdw oriel_libdw;

#define ROUTINE(name)                                                                              \
    { "dwarf_" #name, (void **)&oriel_libdw.name }

static const struct {
    const char *name;
    void **address;
} routines[] = {ROUTINE(begin),       ROUTINE(get_units),
                ROUTINE(child),       ROUTINE(siblingof),
                ROUTINE(tag),         ROUTINE(haspc),
                ROUTINE(diename),     ROUTINE(dieoffset),
                ROUTINE(offdie),      ROUTINE(attr_integrate),
                ROUTINE(formstring),  ROUTINE(formudata),
                ROUTINE(formref_die), ROUTINE(getlocation_addr),
                ROUTINE(peel_type),   ROUTINE(aggregate_size)};

bool oriel_libdw_load(void) {
    void *library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; library && i < sizeof routines / sizeof *routines; i++)
        if (!(*routines[i].address = dlsym(library, routines[i].name))) return false;
    return library;
}
