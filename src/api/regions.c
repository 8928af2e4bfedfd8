/* The profiler has the definitions that do something. */
#include "api/entry.h"

#include <oriel/regions.h>

void pshmemx_region_begin(const char *name) { (void)name; }
ORIEL_WEAK_TWIN(shmemx_region_begin);

void pshmemx_region_end(void) {}
ORIEL_WEAK_TWIN(shmemx_region_end);
