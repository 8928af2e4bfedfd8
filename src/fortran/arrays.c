#include "fortran/arrays.h"

#include "runtime/companions.h"

void oriel_fortran_refuse(const struct oriel_fortran_array *array, const char *argument,
                          const char *routine, const void *caller) {
    const struct oriel_core *core = shmemx_oriel_services(ORIEL_INTERFACE_VERSION);
    struct oriel_site site = {routine, caller};
    if (!oriel_fortran_knows_layout(array))
        core->fail(site,
                   "Oriel cannot read this Fortran compiler's description of %s; pass the array's "
                   "first element to the generic routine",
                   argument);
    core->fail(site,
               "%s is an array section with gaps, but a non-blocking call needs contiguous memory; "
               "use a contiguous array, or a blocking call",
               argument);
}
