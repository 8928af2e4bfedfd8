/* Messages on standard error, in the form "oriel: PE 1: shmem_long_put: what was wrong". */
#ifndef ORIEL_BASE_ERRORS_H
#define ORIEL_BASE_ERRORS_H

#include "base/call.h"

/* Prints the message and ends the whole job with status 1. */
void oriel_fail(struct oriel_site site, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold, noreturn));

void oriel_warn(struct oriel_site site, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

void oriel_note(struct oriel_site site, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* Prints only under SHMEM_DEBUG. */
void oriel_debug(struct oriel_site site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Ends every PE, once what this one has printed is out. */
_Noreturn void oriel_abort_job(int status);

/* Zeroed memory for the library's own use. Ends the job if there is none. */
void *oriel_allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

#endif
