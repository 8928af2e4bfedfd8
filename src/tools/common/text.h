/* Allocated texts for reports. These end the job if there is no memory. */
#ifndef ORIEL_TOOLS_COMMON_TEXT_H
#define ORIEL_TOOLS_COMMON_TEXT_H

#include <stdarg.h>
#include <stdio.h>

char *oriel_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *oriel_vformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

/* As open_memstream. */
FILE *oriel_open_text(char **bytes, size_t *length) __attribute__((returns_nonnull));

#endif
