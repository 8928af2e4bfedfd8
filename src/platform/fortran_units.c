#include "platform/process_exit.h"

#include <pthread.h>
#include <stddef.h>
#include <time.h>

/* gfortran's FLUSH, which for NULL flushes every unit. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern void _gfortran_flush_i4(const int *unit) __attribute__((weak, visibility("default")));

static atomic_int next_unit, flushes_done;

/* Flushing all at once stops at a unit that a statement has locked, so the usual numbers go first,
 * one by one. */
static void *flush_units(void *unused) {
    enum { USUAL_UNITS = 10000 };
    for (int unit; (unit = next_unit++) < USUAL_UNITS;) _gfortran_flush_i4(&unit);
    _gfortran_flush_i4(NULL);
    flushes_done++;
    return unused;
}

/* On other threads, since this one may hold a unit's lock. When one is stuck, the next goes on. */
void oriel_platform_flush_fortran_units(void) {
    enum { THREADS = 4, LOOKS = 500, LOOK_NS = 500000 };
    if (!_gfortran_flush_i4) return;
    int before = flushes_done;
    next_unit = 0;
    for (int started = 0; started < THREADS && flushes_done == before; started++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, flush_units, NULL)) return;
        pthread_detach(thread);
        for (int look = 0; look < LOOKS && flushes_done == before; look++)
            nanosleep(&(struct timespec){.tv_nsec = LOOK_NS}, NULL);
    }
}
