/* How much of each slice of the run, or of a region, went to one activity. Its size is fixed:
 * slices double in length whenever they run out. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_TIMELINE_H
#define ORIEL_TOOLS_PROFILE_RECORD_TIMELINE_H

#include "tools/profile/pe_profile.h"

struct timeline {
    uint64_t origin; /* where the first slice begins */
    unsigned shift;  /* a slice has 2^shift ticks */
    uint64_t slices[TIME_SLICES];
};

extern uint64_t origin_ticks; /* when the run began */

/* Whatever lies before the origin is left out. */
void timeline_add(struct timeline *timeline, uint64_t begin, uint64_t end);

/* Gives the slices up to `end`, and returns their length. That depends only on the origin and the
 * end, so the timelines of a run or of a region fit together. */
uint64_t timeline_export(struct timeline timeline, uint64_t end, const struct time_scale *scale,
                         uint64_t *slices);

#endif
