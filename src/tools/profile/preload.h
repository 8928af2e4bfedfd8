/* Puts the profiler ahead of liboriel in the search for symbols, so that its wrappers get the
 * program's calls. Only the dynamic loader can arrange that, and only when a program starts. */
#ifndef ORIEL_TOOLS_PROFILE_PRELOAD_H
#define ORIEL_TOOLS_PROFILE_PRELOAD_H

#include <stdbool.h>

/* If `may_restart` and `main` has yet to run, starts the program again with this library in
 * LD_PRELOAD. After that restart, it takes the library out of the variable, so that child processes
 * do not load it. */
void preload_wrappers(bool may_restart);

#endif
