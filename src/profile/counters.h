/* Each thread has counters of its own, so counting is exact and takes no lock. */
#ifndef ORIEL_PROFILE_COUNTERS_H
#define ORIEL_PROFILE_COUNTERS_H

#include "base/list.h"
#include "profile/pe_profile.h"

#include <stdatomic.h>

struct counters {
    struct oriel_link link;
    atomic_bool in_use;
    uint32_t thread;
    uint64_t calls_begun;
    struct counts counts;
    struct peer_count peers[];
};

extern _Thread_local struct counters *thread_counters __attribute__((tls_model("initial-exec")));

struct counters *counters_adopt(void);

static inline struct counters *my_counters(void) {
    return thread_counters ? thread_counters : counters_adopt();
}

/* The calling thread becomes thread 0. */
void counters_start(void);
void counters_export(struct pe_profile *profile, const struct time_scale *scale);

#endif
