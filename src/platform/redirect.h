/* Sends the calls that loaded code makes to a shared library's function elsewhere. */
#ifndef ORIEL_PLATFORM_REDIRECT_H
#define ORIEL_PLATFORM_REDIRECT_H

#include <stdbool.h>
#include <stdint.h>

struct oriel_redirection {
    const char *name;
    uintptr_t replacement;
};

/* The list ends with a NULL name. Does nothing if no library has been loaded since the last call.
 * For glibc only. */
void oriel_redirect_calls(const struct oriel_redirection *list);

/* The same, with the calls of the library that defines the function. `loads` starts as 0 and
 * belongs to the list. Returns whether it has done anything. */
bool oriel_redirect_all_calls(const struct oriel_redirection *list, unsigned long long *loads);

/* The same for the program and its own libraries alone, each time, if the system allows. */
bool oriel_can_redirect(void);
void oriel_redirect_programs_calls(const struct oriel_redirection *list);

#endif
