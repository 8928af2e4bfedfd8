/* All that is known of a race when it is reported. */
#ifndef ORIEL_TOOLS_CHECK_RACES_RACE_H
#define ORIEL_TOOLS_CHECK_RACES_RACE_H

#include "tools/check/races/milestones.h"

struct oriel_race_side {
    struct oriel_operation operation;
    struct oriel_prelude prelude;
    struct oriel_approach approach;
    uint32_t serial; /* of its record; 0 if it has none */
    char *routine, *line;
};

struct oriel_race {
    struct oriel_race_side first, second; /* in the order in which the checker saw them */
    int owner;                            /* of the memory */
    struct oriel_place place;
    bool first_is_complete;
    bool first_is_known; /* the second's actor knows that it was issued */
};

/* Whether the side is the owner's own store, before it has waited for anyone but in an allocation.
 */
static inline bool oriel_initializes(const struct oriel_race *race,
                                     const struct oriel_race_side *side) {
    const struct oriel_operation *store = &side->operation;
    const struct oriel_milestone *last = side->approach.milestones;
    return store->by_cpu && store->kind == ORIEL_ACCESS_WRITE && store->pe == race->owner &&
           !side->prelude.read &&
           (!store->milestone || (last->kind == ORIEL_PASSED_COLLECTIVE && !last->barriers));
}

#endif
