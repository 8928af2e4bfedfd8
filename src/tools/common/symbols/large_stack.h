/* libdw takes 150 KiB of stack to read a table of lines, and the demangler as much for a long name.
 * A task or a thread that meets a finding may have less than that. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LARGE_STACK_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LARGE_STACK_H

#include <stdbool.h>

/* Runs `work` on a thread of its own, and waits for it. False if no thread can be started. */
bool oriel_run_on_large_stack(void *(*work)(void *state), void *state);

#endif
