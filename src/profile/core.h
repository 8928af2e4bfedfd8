/* The profiler's way into liboriel, for what pshmem does not offer. */
#ifndef ORIEL_PROFILE_CORE_H
#define ORIEL_PROFILE_CORE_H

#include "runtime/services.h"

#include <shmem.h>

#define PROFILE_SITE ((struct oriel_site){.routine = "ORIEL_PROFILE"})

extern const struct oriel_services *core;

/* Most programs make one call at a time, and are spared locks and atomic updates. */
static inline bool calls_overlap(void) {
    return core->job->thread_level == SHMEM_THREAD_MULTIPLE || *core->hooks_call_concurrently;
}

#endif
