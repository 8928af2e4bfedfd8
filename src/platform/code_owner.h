/* Tells the program's own code from that of Oriel, MPI and the system. It goes by paths alone, so
 * it also serves for the modules that another PE names. */
#ifndef ORIEL_PLATFORM_CODE_OWNER_H
#define ORIEL_PLATFORM_CODE_OWNER_H

#include <stdbool.h>

enum oriel_code_owner {
    ORIEL_OWNER_EXECUTABLE,
    ORIEL_OWNER_USERS_LIBRARY, /* or a module that is not known */
    ORIEL_OWNER_SYSTEM,        /* an installed library, which may call MPI for the program */
    ORIEL_OWNER_RUNTIME,       /* Oriel, MPI and MPI's network libraries */
};

enum oriel_code_owner oriel_module_owner(const char *module);

/* Whether the module is not the program's own, so that reports pass over its frames. */
static inline bool oriel_is_library_module(const char *module) {
    return oriel_module_owner(module) >= ORIEL_OWNER_SYSTEM;
}

/* Empty if unknown. */
const char *oriel_executable_path(void);

#endif
