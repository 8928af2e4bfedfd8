/* How much of each slice of the run went to one activity. Its size is fixed: slices double in
 * length whenever they run out. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_TIMELINE_H
#define ORIEL_TOOLS_PROFILE_RECORD_TIMELINE_H

#include "tools/profile/pe_profile.h"

struct timeline {
    unsigned shift; /* a slice has 2^shift ticks */
    uint64_t slices[TIME_SLICES];
};

extern uint64_t origin_ticks; /* when the run began */

void timeline_add(struct timeline *timeline, uint64_t begin, uint64_t end);

/* Returns the length of a slice, which is the same for all of a PE's timelines. */
uint64_t timeline_export(struct timeline timeline, const struct time_scale *scale,
                         uint64_t *slices);

#endif
