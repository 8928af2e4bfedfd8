/* Sends the calls that loaded code makes to a shared library's function elsewhere. */
#ifndef ORIEL_PLATFORM_REDIRECT_H
#define ORIEL_PLATFORM_REDIRECT_H

#include <stdbool.h>
#include <stdint.h>

struct oriel_redirection {
    const char *name;
    uintptr_t replacement;
};

/* For all loaded code, the library that defines the function included. The list ends with a NULL
 * name. `loads` starts as 0 and belongs to the list: nothing is done, and false returned, if no
 * library has been loaded since the last call. For glibc only. */
bool oriel_redirect_all_calls(const struct oriel_redirection *list, unsigned long long *loads);

/* The same for all code but Oriel's and MPI's, each time, if the system allows. */
bool oriel_can_redirect(void);
void oriel_redirect_programs_calls(const struct oriel_redirection *list);

/* The same for the loaded files whose paths are chosen. For glibc only. */
void oriel_redirect_calls_of(const struct oriel_redirection *list,
                             bool (*chooses)(const char *module));

#endif
