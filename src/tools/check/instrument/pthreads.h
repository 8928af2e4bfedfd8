#ifndef ORIEL_TOOLS_CHECK_INSTRUMENT_PTHREADS_H
#define ORIEL_TOOLS_CHECK_INSTRUMENT_PTHREADS_H

#include "tools/check/instrumented_module.h"

/* Makes a new thread an actor until it exits, when it releases its pthread_t. Drops the fork. */
void oriel_begin_thread(struct oriel_fork *fork);

#endif
