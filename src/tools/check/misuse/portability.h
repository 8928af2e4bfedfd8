/* Points out what Oriel accepts and the standard does not. These are warnings and not findings,
 * since the program does what its author meant. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_PORTABILITY_H
#define ORIEL_TOOLS_CHECK_MISUSE_PORTABILITY_H

#include "base/call.h"

/* Warns once for each routine and habit. Any thread may call it. */
void oriel_portability_warn(struct oriel_site site, const char *habit, const char *advice);

#endif
