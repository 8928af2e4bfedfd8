/* Starts and stops what serves other PEs: the operations channel and the progress thread. */
#ifndef ORIEL_RUNTIME_START_NETWORK_SETUP_H
#define ORIEL_RUNTIME_START_NETWORK_SETUP_H

#include "base/call.h"

/* Collective. Also chooses whether to aggregate, and who does atomics. */
void oriel_network_start(const struct oriel_call *call);

/* Completes what this PE has sent. A barrier must follow, and then the stop. */
void oriel_network_drain(const struct oriel_call *call);
void oriel_network_stop(const struct oriel_call *call);

#endif
