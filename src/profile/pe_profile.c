#include "profile/pe_profile.h"

#include <stdlib.h>

const char *const kind_names[KINDS] = {
    [KIND_PUT] = "put",         [KIND_GET] = "get",
    [KIND_ATOMIC] = "atomic",   [KIND_COLLECTIVE] = "collective",
    [KIND_BARRIER] = "barrier", [KIND_CONDITION] = "condition",
    [KIND_LOCK] = "lock",       [KIND_ORDERING] = "ordering",
    [KIND_OTHER] = "other",
};

void pe_profile_free(struct pe_profile *profile) {
    free(profile->peers);
    free(profile->events);
    free(profile);
}

void add_counts(struct counts *sum, const struct counts *part) {
    for (int routine = 0; routine < ROUTINES; routine++) {
        struct routine_count *to = &sum->routines[routine];
        const struct routine_count *from = &part->routines[routine];
        to->calls += from->calls;
        to->bytes += from->bytes;
        to->time += from->time;
        if (from->longest > to->longest) to->longest = from->longest;
    }
    for (int kind = 0; kind < MOVING_KINDS; kind++)
        for (int size = 0; size < SIZE_CLASSES; size++)
            add_volume(&sum->sizes[kind][size], part->sizes[kind][size]);
}
