/* Finds out at start-up what kind of network the job is on. */
#ifndef ORIEL_RUNTIME_START_RMA_PROBE_H
#define ORIEL_RUNTIME_START_RMA_PROBE_H

#include "base/call.h"

/* Whether a put between hosts arrives only when its target calls MPI, as over TCP. Collective, in a
 * job that spans hosts, before the progress thread runs and while the heap is empty. */
bool oriel_rma_needs_target(const struct oriel_call *call);

#endif
