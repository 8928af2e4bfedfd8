/* Accesses through this PE's own addresses: the local buffers of calls, and loads and stores. */
#ifndef ORIEL_TOOLS_CHECK_RACES_LOCAL_H
#define ORIEL_TOOLS_CHECK_RACES_LOCAL_H

#include "tools/check/races/shadow.h"

/* Finds the PE and place of the address, and checks the access there. */
void oriel_local_check(struct oriel_shadow_access access, const void *address);

#endif
