#include "platform/libraries.h"

/* POSIX has no way to list the loaded libraries. */
const char *oriel_library_defining(const char *symbol, size_t index) {
    (void)symbol;
    (void)index;
    return NULL;
}
