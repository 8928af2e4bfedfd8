/* Workaround pulse: an empty parcel to the next host now and then. MPI fails if that host's PEs are
 * gone, which ends the job. */
#ifndef ORIEL_CONTEXTS_PULSE_H
#define ORIEL_CONTEXTS_PULSE_H

#include "base/call.h"

/* Once the job is known to be served or not. */
void oriel_pulse_start(void);

/* For the progress thread. */
void oriel_pulse_if_due(void);

/* Returns when no pulse is under way, and none will follow. */
void oriel_pulse_stop(const struct oriel_call *call);

#endif
