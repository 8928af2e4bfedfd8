/* Makes the windows other than the heap's: one over the globals, and the pool of duplicates that
 * contexts take from. Each window costs MPI time and memory for every PE of the job. So a job whose
 * routes use no window gets only the duplicates that ORIEL_CTX_WINDOWS asks for. */
#ifndef ORIEL_RUNTIME_START_WINDOW_SETUP_H
#define ORIEL_RUNTIME_START_WINDOW_SETUP_H

#include "base/call.h"

/* Collective. Returns the windows that contexts may use: the heap's and its duplicates. */
int oriel_windows_start(const struct oriel_call *call, bool routes_use_windows);

#endif
