/* Turns the linker's symbols into the names that the source uses. The caller frees the texts. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_NAMES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_NAMES_H

#include <stdbool.h>

bool oriel_is_mangled(const char *symbol);

/* Only a C++ symbol is changed. */
char *oriel_demangle(const char *symbol);

/* Also drops what compilers add to the name of a function's static or of a module's variable. */
char *oriel_source_name(const char *symbol);

/* Leaves out the arguments of a long C++ name's templates, innermost first, and then its
 * parameters.
 */
char *oriel_short_name(const char *name);

#endif
