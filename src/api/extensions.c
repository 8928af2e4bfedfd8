/* Small routines beyond the standard. */
#include "api/entry.h"
#include "base/clock.h"
#include "tools/check/misuse/portability.h"

#include <shmemx.h>

double pshmemx_wtime(void) {
    oriel_not_portable(ORIEL_SITE, "the routine is an extension", "use clock_gettime");
    return (double)oriel_now_ns() * 1e-9;
}
ORIEL_WEAK_TWIN(shmemx_wtime);

/* The profiler has the definitions that do something. */
void pshmemx_region_begin(const char *name) {
    (void)name;
    oriel_not_portable(ORIEL_SITE, "the routine is an extension", "leave the call out");
}
ORIEL_WEAK_TWIN(shmemx_region_begin);

void pshmemx_region_end(void) {}
ORIEL_WEAK_TWIN(shmemx_region_end);
