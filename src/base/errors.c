#include "base/errors.h"

#include "base/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct oriel_fatal_handlers oriel_fatal_handlers;

/* One write, so that the messages of several PEs don't mix. */
__attribute__((format(printf, 3, 0))) static void say(struct oriel_site site, const char *label,
                                                      const char *format, va_list arguments) {
    char text[16384];
    char *line = oriel_fatal_handlers.source_line ? oriel_fatal_handlers.source_line(site) : NULL;
    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "oriel: PE %d: %s: %s%s%s%s\n", oriel_job.pe, site.routine, label, text,
            line ? "\n    at " : "", line ? line : "");
    free(line);
}

void oriel_fail(struct oriel_site site, const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    if (oriel_fatal_handlers.report_error) oriel_fatal_handlers.report_error(site, message);
    oriel_note(site, "%s", message);
    oriel_abort_job(EXIT_FAILURE);
}

void oriel_warn(struct oriel_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(site, "warning: ", format, arguments);
    va_end(arguments);
}

void oriel_note(struct oriel_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(site, "", format, arguments);
    va_end(arguments);
}

void oriel_debug(struct oriel_site site, const char *format, ...) {
    if (!oriel_settings.debug.given) return;
    site.caller = NULL; /* looking up a line is slow */
    va_list arguments;
    va_start(arguments, format);
    say(site, "", format, arguments);
    va_end(arguments);
}

void oriel_fail_not_running(struct oriel_site site) {
    oriel_fail(site, oriel_job.phase == ORIEL_UNSTARTED
                         ? "called before shmem_init; call shmem_init first"
                         : "called after shmem_finalize; move the call before it, or call "
                           "shmem_init again");
}

void oriel_abort_job(int status) {
    if (oriel_fatal_handlers.abort_job) oriel_fatal_handlers.abort_job(status);
    _exit(status);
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
