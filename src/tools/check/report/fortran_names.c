#include "tools/check/report/fortran_names.h"

#include "tools/common/runtime.h"

#include <dlfcn.h>
#include <string.h>

const char *oriel_fortran_symbol(struct oriel_site site) {
    struct oriel_forwarding call = oriel_runtime.forwarding();
    Dl_info found;
    if (!call.program || call.program != site.caller || !dladdr(call.forwarder, &found) ||
        !found.dli_sname)
        return NULL;
    const char *symbol = found.dli_sname;
    return !strncmp(symbol, "shmem_", strlen("shmem_")) && symbol[strlen(symbol) - 1] == '_'
               ? symbol
               : NULL;
}
