/* Messages on standard error, in the form "oriel: PE 1: shmem_long_put: what was wrong". */
#ifndef ORIEL_BASE_ERRORS_H
#define ORIEL_BASE_ERRORS_H

#include "base/call.h"
#include "base/job.h"

struct oriel_member_wait;
struct oriel_wait;

/* What the runtime registers when the library is loaded, so that errors and waits name no higher
 * layer. */
extern struct oriel_fatal_handlers {
    void (*abort_job)(int status);
    /* Runs before a waiter sleeps, and reacts to another PE's shmem_global_exit. */
    void (*check_for_exit)(void);
    /* These two run now and then during a wait. They end the job if the wait depends on a PE that
     * has exited. */
    void (*check_long_wait)(const struct oriel_wait *wait);
    void (*check_awaited_members)(struct oriel_member_wait *wait);
} oriel_fatal_handlers;

enum oriel_severity { ORIEL_NOTE, ORIEL_WARNING, ORIEL_ERROR };

/* Prints a finished message. A tool may report an error in its own way, and end the job. */
void oriel_say(enum oriel_severity severity, struct oriel_site site, const char *text);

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
void oriel_abort_job(int status) __attribute__((noreturn));

_Noreturn void oriel_fail_not_running(struct oriel_site site);

static inline void oriel_require_running(struct oriel_site site) {
    if (atomic_load_explicit(&oriel_job.phase, memory_order_acquire) != ORIEL_RUNNING)
        oriel_fail_not_running(site);
}

/* Zeroed memory for the library's own use. Ends the job if there is none. */
void *oriel_allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

/* The same, not zeroed. */
void *oriel_allocate_raw(size_t bytes) __attribute__((malloc, returns_nonnull));

/* Zeroed, for objects that each start a cache line. */
void *oriel_allocate_aligned(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

#endif
