/* Turns addresses and symbols into source lines and names, with the tools of GNU binutils. The
 * texts are allocated, and a report that ends the job need not free them. */
#ifndef ORIEL_CHECK_LINES_H
#define ORIEL_CHECK_LINES_H

#include "platform/inspect.h"

/* "file.c:12" for a return address, or "program+0x1a2b" without debug information. */
char *oriel_line_of(const void *caller);
char *oriel_line_of_code(struct oriel_code code);

char *oriel_source_name(const char *symbol);

#endif
