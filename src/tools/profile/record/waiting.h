/* Waiting time: the time in which at least one thread or task of this PE is in a call that waits
 * for other PEs. Unlike a sum over calls, it never exceeds the length of the run. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_WAITING_H
#define ORIEL_TOOLS_PROFILE_RECORD_WAITING_H

#include "base/call.h"
#include "tools/profile/pe_profile.h"

/* Once the run has its origin. */
void waiting_start(void);

/* Passes the call on, and times it if it waits. The hook calls this, and not a wrapper, because a
 * barrier first runs the PE's tasks, and that time is work. */
void waiting_time_call(struct oriel_call *call);

/* A wait that is still going on counts until `end`. */
void waiting_export(struct pe_profile *profile, const struct time_scale *scale, uint64_t end);

#endif
