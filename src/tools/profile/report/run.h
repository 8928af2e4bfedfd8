/* The job as a whole: what was run, and the sums over the PEs' profiles. */
#ifndef ORIEL_TOOLS_PROFILE_REPORT_RUN_H
#define ORIEL_TOOLS_PROFILE_REPORT_RUN_H

#include "tools/profile/report/source.h"

#include <stdio.h>
#include <time.h>

struct pe_share {
    int pe;
    double waiting; /* of its profiled time */
};

/* One PE's calls at a site where PEs meet. */
struct arrivals {
    uint64_t calls, time, longest;
};

/* The calls of one routine from one line, with one caller, in one region. */
struct job_site {
    enum routine routine;
    char region[REGION_NAME_BYTES];
    struct source_line line, caller;
    struct site_counts counts;
    struct tally total;
    int hottest_pes, last_voter; /* how many PEs use the hottest word most, and the last of them */
    struct arrivals *arrivals;   /* by PE; NULL unless the routine has ROLE_MEETING */
};

enum { MAX_ADVICE = 5 };

struct advice {
    const char *rule;
    size_t site;       /* its index */
    uint64_t at_stake; /* summed over the PEs */
    char finding[160];
    const char *cure;
};

struct run {
    char *const *command; /* the program and its arguments, up to a NULL */
    time_t started;
    int npes;
    const char *ended_by; /* the routine */
    uint64_t event_limit;
    bool cpu_atomics_possible;

    int gathered_pes, hosts;
    uint64_t elapsed, untimed_calls;
    struct split split;
    uint64_t events, dropped_events;
    struct pe_share least_waiting, most_waiting;
    struct counts counts;
    struct job_site **sites;
    size_t site_count;
    void *site_tree;          /* for tsearch */
    const char *lines_remedy; /* what to do about sites without a line, or NULL */
    struct advice advice[MAX_ADVICE];
    int advice_count;
};

void run_add(struct run *run, const struct pe_profile *profile);
void run_free(struct run *run);

/* When all profiles are in: puts the costliest site first. */
void run_sort_sites(struct run *run);

/* After that: fills in the advice, with the most time at stake first. */
void advise(struct run *run);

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
