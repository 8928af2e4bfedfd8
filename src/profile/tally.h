/* Each thread counts in a tally of its own, so counting is exact and takes no lock. */
#ifndef ORIEL_PROFILE_TALLY_H
#define ORIEL_PROFILE_TALLY_H

#include "profile/record.h"

struct tally {
    struct tally *next, *next_idle;
    uint32_t thread;
    uint64_t calls_begun;
    struct counts counts;
    struct peer_count peers[];
};

extern _Thread_local struct tally *thread_tally __attribute__((tls_model("initial-exec")));

struct tally *tally_adopt(void);

static inline struct tally *my_tally(void) { return thread_tally ? thread_tally : tally_adopt(); }

/* The calling thread becomes thread 0. */
void tallies_start(void);
void tallies_export(struct record *record, const struct time_scale *scale);

#endif
