/* Reports of races. They may ask another host for a call stack, so callers must hold no lock. */
#ifndef ORIEL_TOOLS_CHECK_RACES_EXPLAIN_H
#define ORIEL_TOOLS_CHECK_RACES_EXPLAIN_H

#include "tools/check/races/shadow.h"

/* The "routines" of the program's own accesses. */
extern const char oriel_load_name[], oriel_store_name[];

/* Of an access to that PE's memory, with its suspect. */
void oriel_explain_race(int pe, const struct oriel_shadow_access *access);

void oriel_explain_buffer_race(const void *address, const struct oriel_suspect *earlier,
                               const struct oriel_operation *later);

/* Of a wait or a test on this PE's memory, with its suspect. */
void oriel_explain_wait_type(const struct oriel_shadow_access *wait);

#endif
