/* Tools link this file too, so it keeps no state. */
#include "base/errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void
say(enum oriel_severity severity, struct oriel_site site, const char *format, va_list arguments) {
    char text[16384];
    vsnprintf(text, sizeof text, format, arguments);
    oriel_say(severity, site, text);
}

void oriel_fail(struct oriel_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(ORIEL_ERROR, site, format, arguments);
    va_end(arguments);
    oriel_abort_job(EXIT_FAILURE);
}

void oriel_warn(struct oriel_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(ORIEL_WARNING, site, format, arguments);
    va_end(arguments);
}

void oriel_note(struct oriel_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(ORIEL_NOTE, site, format, arguments);
    va_end(arguments);
}

static void *require_memory(void *memory, size_t count, size_t size) {
    if (!memory)
        oriel_fail((struct oriel_site){.routine = "malloc"},
                   "no memory for %zu objects of %zu bytes", count, size);
    return memory;
}

void *oriel_allocate(size_t count, size_t size) {
    return require_memory(calloc(count ? count : 1, size ? size : 1), count, size);
}

void *oriel_allocate_raw(size_t bytes) {
    return require_memory(malloc(bytes ? bytes : 1), 1, bytes);
}

void *oriel_allocate_aligned(size_t count, size_t size) {
    return memset(require_memory(aligned_alloc(64, count * size), count, size), 0, count * size);
}
