/* liboriel_check: the functions that code compiled with -fsanitize=thread calls. They run on any
 * thread of the program, and pass on only accesses to memory that the checker covers.
 *
 * A function here that calls the program back has a name that starts with "oriel_", even if it is
 * static. Reports tell its frame from the program's by that. */
#ifndef ORIEL_TOOLS_CHECK_INSTRUMENT_ACCESSES_H
#define ORIEL_TOOLS_CHECK_INSTRUMENT_ACCESSES_H

#include "tools/check/instrumented_module.h"

#define ORIEL_CALLER __builtin_return_address(0)

/* For an access of any length. */
void oriel_check_range(const void *caller, const char *routine, const void *address, size_t bytes,
                       bool writes);

static inline void oriel_check_copy(const void *caller, const char *routine, void *to,
                                    const void *from, size_t bytes) {
    oriel_check_range(caller, routine, from, bytes, false);
    oriel_check_range(caller, routine, to, bytes, true);
}

/* Set before the program's own constructors run. */
extern const struct oriel_thread_hooks *oriel_thread_hooks;

#endif
