/* Which of the loaded shared libraries define a symbol, whether or not the program can see it. */
#ifndef ORIEL_PLATFORM_LIBRARIES_H
#define ORIEL_PLATFORM_LIBRARIES_H

#include <stddef.h>

/* The path of such a library, after skipping `index` of them, or NULL. It loads nothing and runs no
 * constructor, so a constructor may call it. */
const char *oriel_library_defining(const char *symbol, size_t index);

#endif
