/* How long puts, gets, atomics, locks and quiets take, on the route that contexts/route.c would
 * choose in the real job. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_OPERATIONS_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_OPERATIONS_H

#include "base/call.h"

struct oriel_timing {
    uint64_t works_until_ns; /* the caller's CPU; from then on the call only waits */
    uint64_t effect_ns;      /* when the operation writes or reads the memory that matters */
    uint64_t returns_ns;
};

/* For a call that the PE makes at `now_ns`. Of a collective this covers only its quiet, and of a
 * wait or a lock not the time that it waits for other PEs. */
struct oriel_timing oriel_time_operation(const struct oriel_call *call, uint64_t now_ns);

#endif
