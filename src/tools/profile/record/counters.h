/* Each thread has counters of its own, so counting is exact and takes no lock. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_COUNTERS_H
#define ORIEL_TOOLS_PROFILE_RECORD_COUNTERS_H

#include "base/list.h"
#include "tools/profile/profile.h"
#include "tools/profile/record/sites.h"
#include "tools/profile/record/timeline.h"

#include <stdatomic.h>

/* A thread's puts, gets and atomics since its last call of another kind. */
struct transfer_run {
    const struct site *after;
    uint64_t length;
    enum kind last_kind;
    int last_pe;
    const void *last_remote;
};

struct counters {
    struct oriel_link link;
    atomic_bool in_use;
    uint32_t thread;
    uint64_t calls_begun;
    uint32_t calls_to_skip; /* until the next sample */
    uint64_t random;
    struct transfer_run run;
    uint64_t communicated_until, communicating[MAX_REGIONS];
    struct timeline timeline; /* of communicating */
    struct volume sizes[MOVING_KINDS][SIZE_CLASSES];
    struct peer_count *peers[MAX_REGIONS];
    struct sites sites;
};

extern _Thread_local struct counters *thread_counters __attribute__((tls_model("initial-exec")));

struct counters *counters_adopt(void);

static inline struct counters *my_counters(void) {
    return thread_counters ? thread_counters : counters_adopt();
}

static inline struct peer_count *peers_in(struct counters *counters, int region) {
    if (!counters->peers[region])
        counters->peers[region] =
            oriel_allocate((size_t)oriel_runtime.job->npes, sizeof(struct peer_count));
    return counters->peers[region];
}

/* The calling thread becomes thread 0. */
void counters_start(void);

/* Needs the profile's regions and waiting. */
void counters_export(struct pe_profile *profile, const struct time_scale *scale);

#endif
