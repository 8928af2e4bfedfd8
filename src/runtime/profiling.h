/* The core's part in ORIEL_PROFILE: it loads liboriel_profile, and carries the PEs' results. */
#ifndef ORIEL_RUNTIME_PROFILING_H
#define ORIEL_RUNTIME_PROFILING_H

#include "base/call.h"

/* At start-up: ends the job if a profile is wanted and the profiler is not there. */
void oriel_profiling_require(struct oriel_site site);

/* Collective: reads `clock` as the PEs leave a barrier, and returns this host's earliest reading.
 */
uint64_t oriel_profiling_origin(const struct oriel_call *call, uint64_t (*clock)(void));

/* Sends to a PE (ORIEL_PUT) or receives from it (ORIEL_GET), using no symmetric memory and passing
 * no hook. After `deadline_ns` it returns false. */
bool oriel_profiling_pass(enum oriel_direction direction, void *data, size_t bytes, int pe,
                          uint64_t deadline_ns);

/* Once the profiler has stopped. */
void oriel_profiling_stop(const struct oriel_call *call);

#endif
