/* How long a collective takes, by the algorithms of src/collectives: the members of a host meet in
 * shared memory, and one of each host exchanges messages with the others. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_COLLECTIVES_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_COLLECTIVES_H

#include "base/call.h"
#include "base/group.h"

/* The group may be gone once the call is over, so the first copies what the second needs. That one
 * returns when this PE leaves the call, once all members have set their `ready_ns`. */
void oriel_collective_begins(const struct oriel_group *group);
uint64_t oriel_collective_end_ns(const struct oriel_call *call);

#endif
