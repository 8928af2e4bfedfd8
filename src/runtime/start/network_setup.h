/* Starts and stops what serves other PEs: the operations channel and the progress thread. */
#ifndef ORIEL_RUNTIME_START_NETWORK_SETUP_H
#define ORIEL_RUNTIME_START_NETWORK_SETUP_H

#include "base/call.h"
#include "runtime/start/route_choice.h"

void oriel_network_prepare(void);

/* Collective. */
void oriel_network_start(const struct oriel_call *call, struct oriel_wanted_routes routes);

/* Completes what this PE has sent. A barrier must follow, and then the stop. */
void oriel_network_drain(const struct oriel_call *call);
void oriel_network_stop(const struct oriel_call *call);

#endif
