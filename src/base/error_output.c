/* Prints the messages of errors.c, after the hooks have had their say. */
#include "base/errors.h"

#include "base/hooks.h"
#include "base/settings.h"
#include "platform/pipes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct oriel_fatal_handlers oriel_fatal_handlers;

/* A launcher that finds a backlog takes a part of it, and may print another PE's output in the
 * middle of a line. A reader that has stalled once is not awaited again. */
static void await_earlier_messages(void) {
    static atomic_bool reader_has_stalled;
    if (!reader_has_stalled && !oriel_await_pipe_reader(STDERR_FILENO)) reader_has_stalled = true;
}

/* One write, so that the messages of several PEs don't mix. */
void oriel_say(enum oriel_severity severity, struct oriel_site site, const char *text) {
    if (severity == ORIEL_ERROR) {
        fflush(stdout);
        oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_ERROR, site, .text = text});
    }
    struct oriel_event question = {ORIEL_EVENT_SOURCE_LINE, site, .line = NULL};
    char *line = site.caller ? oriel_hooks_notify(question).line : NULL;
    await_earlier_messages();
    fprintf(stderr, "oriel: PE %d: %s: %s%s%s%s\n", oriel_job.pe, site.routine,
            severity == ORIEL_WARNING ? "warning: " : "", text, line ? "\n    at " : "",
            line ? line : "");
    free(line);
}

void oriel_debug(struct oriel_site site, const char *format, ...) {
    if (!oriel_settings.debug.given) return;
    site.caller = NULL; /* looking up a line is slow */
    va_list arguments;
    va_start(arguments, format);
    char text[16384];
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    oriel_say(ORIEL_NOTE, site, text);
}

void oriel_fail_not_running(struct oriel_site site) {
    /* A new shmem_init would not bring back the block, the team or the context. */
    bool releases = strstr(site.routine, "free") || strstr(site.routine, "destroy");
    oriel_say(ORIEL_ERROR, site,
              oriel_job.phase == ORIEL_UNSTARTED ? "called before shmem_init; call shmem_init first"
              : releases ? "called after shmem_finalize; move the call before it. If a destructor "
                           "makes the call, end the object's scope before shmem_finalize"
                         : "called after shmem_finalize; move the call before it, or call "
                           "shmem_init again");
    oriel_abort_job(EXIT_FAILURE);
}

void oriel_abort_job(int status) {
    if (oriel_fatal_handlers.abort_job) oriel_fatal_handlers.abort_job(status);
    _exit(status);
}
