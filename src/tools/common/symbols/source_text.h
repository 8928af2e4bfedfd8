/* The text of the program's source files. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_SOURCE_TEXT_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_SOURCE_TEXT_H

/* That line without its ending, or NULL if it cannot be read. The caller frees it. */
char *oriel_source_text(const char *path, int line);

#endif
