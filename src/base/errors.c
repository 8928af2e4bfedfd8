#include "base/errors.h"

#include "base/job.h"
#include "base/settings.h"
#include "base/wait.h"
#include "check/check.h"
#include "mpi-backend/runtime.h"

#include <shmem.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* One write, so that the messages of several PEs don't mix. */
__attribute__((format(printf, 3, 0))) static void say(struct oriel_site site, const char *label,
                                                      const char *format, va_list arguments) {
    char text[16384], *line = oriel_check_line(site);
    vsnprintf(text, sizeof text, format, arguments);
    int pe = oriel_job.npes > 0 ? oriel_job.pe : oriel_mpi_launch().pe;
    fprintf(stderr, "oriel: PE %d: %s: %s%s%s%s\n", pe, site.routine, label, text,
            line ? "\n    at " : "", line ? line : "");
    free(line);
}

void oriel_fail(struct oriel_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    say(site, "", format, arguments);
    va_end(arguments);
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

static bool has_unread_output(int file) {
    struct stat status;
    int unread = 0;
    return fstat(file, &status) == 0 && S_ISFIFO(status.st_mode) &&
           ioctl(file, FIONREAD, &unread) == 0 && unread > 0;
}

/* A launcher that hears of an abort drops what it has not yet passed on. */
static void let_launcher_read(void) {
    for (int i = 0; i < 2000; i++) {
        if (!has_unread_output(STDOUT_FILENO) && !has_unread_output(STDERR_FILENO)) break;
        oriel_sleep_ns(1000000);
    }
    oriel_sleep_ns(50000000);
}

void oriel_abort_job(int status) {
    static atomic_flag aborting = ATOMIC_FLAG_INIT;
    static _Thread_local bool mine;
    if (mine) _exit(status);
    while (atomic_flag_test_and_set(&aborting)) sleep(1);
    mine = true;
    fflush(NULL);
    if (!oriel_mpi_launch().alone) {
        /* The other PEs may be waiting for this one in MPI_Init. */
        if (!oriel_mpi_ended()) oriel_mpi_start(SHMEM_THREAD_SINGLE, false);
        let_launcher_read();
    }
    oriel_mpi_abort(status);
}

void *oriel_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        oriel_fail((struct oriel_site){.routine = "calloc"},
                   "no memory for %zu objects of %zu bytes", count, size);
    return memory;
}
