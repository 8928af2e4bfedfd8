/* The standard's rules on which threads may call what. */
#ifndef ORIEL_CHECK_THREADS_H
#define ORIEL_CHECK_THREADS_H

#include "base/call.h"

/* On the thread that initializes the library. */
void oriel_threads_start(struct oriel_site site);

/* Around every call. Entering returns what leaving needs. */
bool oriel_threads_enter(const struct oriel_call *call);
void oriel_threads_leave(const struct oriel_call *call, bool entered);

#endif
