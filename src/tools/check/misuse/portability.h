/* Points out what Oriel accepts and the standard does not. These are warnings and not findings,
 * since the program does what its author meant. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_PORTABILITY_H
#define ORIEL_TOOLS_CHECK_MISUSE_PORTABILITY_H

#include "base/call.h"

void oriel_portability_watch(bool checking);

/* Under the checker, warns once for each routine and habit. Any thread may call it, at any time. */
void oriel_not_portable(struct oriel_site site, const char *habit, const char *advice);

/* The same for liboriel_legacy, whose routines are all outside the standard. */
__attribute__((visibility("default"))) void
shmemx_oriel_not_portable(const char *routine, const void *caller, const char *advice);

#endif
