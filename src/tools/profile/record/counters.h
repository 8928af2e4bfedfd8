/* Each thread has counters of its own, so counting is exact and takes no lock. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_COUNTERS_H
#define ORIEL_TOOLS_PROFILE_RECORD_COUNTERS_H

#include "base/list.h"
#include "tools/profile/profile.h"
#include "tools/profile/record/sites.h"
#include "tools/profile/record/timeline.h"

#include <stdatomic.h>

/* A thread's puts, gets and atomics since its last call of another kind, and the last of all. */
struct transfer_run {
    const struct site *after;
    uint64_t length;
    enum kind last_kind;
    int last_pe;
    const void *last_remote;
};

struct region_counters {
    uint64_t communicating;
    struct timeline timeline; /* of communicating */
    struct sizes sizes;
    struct peer_count peers[]; /* by PE */
};

struct counters {
    struct oriel_link link;
    atomic_bool in_use;
    uint32_t thread;
    uint64_t calls_begun;
    uint32_t calls_to_skip; /* until the next sample */
    uint64_t random;
    struct transfer_run run;
    uint64_t communicated_until;
    struct timeline timeline; /* of communicating */
    struct region_counters *regions[MAX_REGIONS];
    struct sites sites;
};

extern _Thread_local struct counters *thread_counters __attribute__((tls_model("initial-exec")));

struct counters *counters_adopt(void);

static inline struct counters *my_counters(void) {
    return thread_counters ? thread_counters : counters_adopt();
}

struct region_counters *counters_add_region(struct counters *counters, int region);

static inline struct region_counters *counters_in(struct counters *counters, int region) {
    return counters->regions[region] ? counters->regions[region]
                                     : counters_add_region(counters, region);
}

/* Once the run has its origin. The calling thread becomes thread 0. */
void counters_start(void);

/* Needs the profile's regions and waiting. */
void counters_export(struct pe_profile *profile, const struct time_scale *scale);

#endif
