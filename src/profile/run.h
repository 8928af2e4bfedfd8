/* The job as a whole: what was run, and the sums over the PEs' profiles. */
#ifndef ORIEL_PROFILE_RUN_H
#define ORIEL_PROFILE_RUN_H

#include "profile/pe_profile.h"

#include <stdio.h>
#include <time.h>

struct pe_share {
    int pe;
    double waiting; /* of its profiled time */
};

struct run {
    char *const *command; /* the program and its arguments, up to a NULL */
    time_t started;
    int npes;
    const char *ended_by; /* the routine */
    uint64_t event_limit;

    int gathered_pes;
    uint64_t elapsed, profiled, waiting;
    uint64_t events, dropped_events;
    struct pe_share least_waiting, most_waiting;
    struct counts counts;
};

void run_add(struct run *run, const struct pe_profile_head *head);

/* Each format is written as the profiles arrive: `pe` comes before the profile is added to `run`.
 */
void summary_begin(FILE *to, const struct run *run);
void summary_pe(FILE *to, const struct run *run, const struct pe_profile *profile);
void summary_end(FILE *to, const struct run *run);

void trace_begin(FILE *to);
void trace_pe(FILE *to, const struct run *run, const struct pe_profile *profile);
void trace_end(FILE *to, const struct run *run);

/* The page is a fixed text around a copy of the summary. */
void report_write(FILE *to, FILE *summary);

/* The few lines for standard error. `folder` is NULL if the files could not be written. */
void digest_write(FILE *to, const struct run *run, const char *folder);

#endif
