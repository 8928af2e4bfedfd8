/* Until a DWARF 5 line table names a file it means file 1, but addr2line 2.40 takes file 0. After
 * link-time optimization that is "<artificial>", so the right one is read from readelf's dump. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LINE_TABLE_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LINE_TABLE_H

#include <stdint.h>

/* The path of file 1 in the table that covers `address`, or NULL. The caller frees it. `dump` is
 * the output of readelf --wide --debug-dump=rawline, and is cut into pieces. */
char *oriel_first_file_at(char *dump, uintptr_t address);

#endif
