/* Accesses through this PE's own addresses: the local buffers of calls, and loads and stores. */
#ifndef ORIEL_CHECK_RACES_LOCAL_H
#define ORIEL_CHECK_RACES_LOCAL_H

#include "check/races/shadow.h"

/* Finds the PE and place of the address, and checks the access there. Needs the history's lock. */
void oriel_local_check(struct oriel_shadow_access access, const void *address);

/* Whether a blocking access to the range has anything to record or to report. */
bool oriel_local_matters(const void *address, size_t bytes, enum oriel_access_kind kind);

/* The two functions of an oriel_module. They need no lock. */
void oriel_local_check_instrumented(struct oriel_memory_access *access);
oriel_cell *oriel_local_cells(const void *address);

#endif
