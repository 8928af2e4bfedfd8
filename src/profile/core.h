/* The profiler's way into liboriel, for what pshmem does not offer. */
#ifndef ORIEL_PROFILE_CORE_H
#define ORIEL_PROFILE_CORE_H

#include "core/services.h"

#define PROFILE_SITE ((struct oriel_site){.routine = "ORIEL_PROFILE"})

extern const struct oriel_services *core;

#endif
