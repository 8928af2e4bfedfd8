/* Puts a library that lies beside liboriel ahead of it in the search for symbols. */
#ifndef ORIEL_PLATFORM_PRELOAD_H
#define ORIEL_PLATFORM_PRELOAD_H

#include <stdbool.h>

/* For a constructor: whether this library came with the program, so that `main` has yet to run.
 * False for one that was linked statically or loaded with dlopen. */
bool oriel_platform_loaded_with_program(void);

/* Runs the program again from its start with `library` preloaded. Returns only on failure. */
void oriel_platform_restart_with(const char *library);

/* Keeps child processes from preloading `library`, and says whether this one was asked to. */
bool oriel_platform_end_preload(const char *library);

/* The program and its arguments, up to a NULL. Never empty, and never freed. */
char **oriel_platform_command(void);

#endif
