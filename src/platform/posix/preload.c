/* POSIX has no preloading, and does not tell a library the program's arguments. */
#include "platform/preload.h"

#include <errno.h>
#include <stddef.h>

bool oriel_platform_loaded_with_program(void) { return false; }

void oriel_platform_restart_with(const char *library) {
    (void)library;
    errno = ENOSYS;
}

bool oriel_platform_end_preload(const char *library) {
    (void)library;
    return false;
}

char **oriel_platform_command(void) {
    static char *unknown[] = {"program", NULL};
    return unknown;
}
