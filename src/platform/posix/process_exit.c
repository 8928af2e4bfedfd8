/* POSIX tells exit handlers no status, and runs nothing before _exit. */
#include "platform/process_exit.h"

#include <stdio.h>

void oriel_platform_on_exit(void (*handler)(int status)) { (void)handler; }

void oriel_platform_on_immediate_exit(void (*on_exit)(int status), void (*on_exec)(void),
                                      bool may_redirect) {
    (void)may_redirect;
    (void)on_exit;
    (void)on_exec;
}

bool oriel_platform_in_destructors(void) { return false; }

void oriel_platform_flush_streams(void) {
    fflush(stdout);
    fflush(NULL);
    oriel_platform_flush_fortran_units();
}
