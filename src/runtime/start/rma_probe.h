/* Finds out at start-up what kind of network the job is on. */
#ifndef ORIEL_RUNTIME_START_RMA_PROBE_H
#define ORIEL_RUNTIME_START_RMA_PROBE_H

#include "base/call.h"

/* Whether a put, or an atomic, between hosts takes effect only when its target calls MPI, as over
 * TCP. Both are collective, in a job that spans hosts, before the progress thread runs and while
 * the heap is empty. */
bool oriel_put_needs_target(const struct oriel_call *call);
bool oriel_atomic_needs_target(const struct oriel_call *call);

#endif
