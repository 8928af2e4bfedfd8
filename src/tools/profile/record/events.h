/* The trace: this PE's first calls, up to a limit. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_EVENTS_H
#define ORIEL_TOOLS_PROFILE_RECORD_EVENTS_H

#include "tools/profile/pe_profile.h"

#include <stdatomic.h>

extern atomic_bool events_wanted; /* the trace has room */

void events_start(void);
uint64_t events_limit(void);

/* Room for one more event, or NULL. */
struct event *events_claim(void);

/* Needs the profile's counts, to tell how many calls were dropped. */
void events_export(struct pe_profile *profile, const struct time_scale *scale);

#endif
