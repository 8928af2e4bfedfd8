/* What a finding's picture shows: for a few PEs, the steps around those that the finding is about.
 */
#ifndef ORIEL_TOOLS_CHECK_PICTURE_LANES_H
#define ORIEL_TOOLS_CHECK_PICTURE_LANES_H

#include "tools/check/picture/trail.h"

enum { ORIEL_MOST_LANES = ORIEL_MOST_SIDES };

struct oriel_lane_step {
    struct oriel_step step;
    unsigned sides; /* a bit for each side of the finding that it is */
    bool is_shown;
};

struct oriel_lane {
    int pe;
    bool is_known;   /* its trail could be read */
    bool lost_steps; /* the trail has dropped some before the first */
    size_t count;
    struct oriel_lane_step steps[ORIEL_TRAIL_STEPS + ORIEL_MOST_SIDES];
};

struct oriel_lanes {
    size_t count;
    struct oriel_lane of[ORIEL_MOST_LANES]; /* the finding's own PEs come first */
};

/* On a system that cannot name code, a race's sides have no stacks. */
static inline bool oriel_side_exists(const struct oriel_side *side) {
    return side->stack || side->routine;
}

/* May wait a few seconds for another host. The caller frees them. */
struct oriel_lanes *oriel_lanes_of(const struct oriel_finding *finding);

#endif
