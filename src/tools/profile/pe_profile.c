#include "tools/profile/pe_profile.h"

#include <stdlib.h>

const char *const kind_names[KINDS] = {
    [KIND_PUT] = "put",         [KIND_GET] = "get",
    [KIND_ATOMIC] = "atomic",   [KIND_COLLECTIVE] = "collective",
    [KIND_BARRIER] = "barrier", [KIND_CONDITION] = "condition",
    [KIND_LOCK] = "lock",       [KIND_ORDERING] = "ordering",
    [KIND_OTHER] = "other",
};

void pe_profile_free(struct pe_profile *profile) {
    free(profile->details);
    free(profile->peers);
    free(profile->events);
    free(profile->sites);
    free(profile->modules);
    free(profile);
}

struct tally site_total(const struct site_counts *counts) {
    struct tally total = {0};
    for (int cell = 0; cell < ROUTE_CELLS; cell++) add_tally(&total, counts->routes[cell]);
    return total;
}

void add_site_counts(struct site_counts *sum, const struct site_counts *part) {
    for (int cell = 0; cell < ROUTE_CELLS; cell++)
        add_tally(&sum->routes[cell], part->routes[cell]);
    if (part->longest > sum->longest) sum->longest = part->longest;
    sum->untimed += part->untimed;
    sum->repeats += part->repeats;
    sum->repeat_time += part->repeat_time;
    add_vote(&sum->hottest, part->hottest);
}

void add_split(struct split *sum, const struct split *part) {
    sum->profiled += part->profiled;
    sum->communicating += part->communicating;
    for (int kind = 0; kind < WAITING_KINDS; kind++) sum->waiting[kind] += part->waiting[kind];
}

void add_sizes(struct sizes *sum, const struct sizes *part) {
    for (int kind = 0; kind < MOVING_KINDS; kind++)
        for (int size = 0; size < SIZE_CLASSES; size++)
            add_volume(&sum->of[kind][size], part->of[kind][size]);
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
    add_sizes(&sum->sizes, &part->sizes);
}
