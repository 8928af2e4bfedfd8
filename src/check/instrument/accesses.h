#ifndef ORIEL_CHECK_INSTRUMENT_ACCESSES_H
#define ORIEL_CHECK_INSTRUMENT_ACCESSES_H

#include "check/instrument/watch.h"

#define ORIEL_CALLER __builtin_return_address(0)

/* Tells the checker of an access of any length, if it is to memory that the checker watches. */
void oriel_note_range(const void *caller, const char *routine, const void *address, size_t bytes,
                      bool writes);
void oriel_note_atomic(const void *caller, const volatile void *address, size_t bytes, bool writes);

#endif
