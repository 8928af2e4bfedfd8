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

/* The calls of one routine by one path, in one region. */
struct job_site {
    enum routine routine;
    char region[REGION_NAME_BYTES];
    struct source_path path;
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

/* The pieces with the most time at stake, in that order. */
struct advice_list {
    int count;
    struct advice items[MAX_ADVICE];
};

struct job_region {
    char name[REGION_NAME_BYTES];
    uint64_t profiled; /* summed over the PEs */
    struct advice_list advice;
};

struct run {
    char *const *command; /* the program and its arguments, up to a NULL */
    time_t started;
    int npes;
    const char *predicted_for; /* the network, or NULL if the times are real */
    const char *ended_by;      /* the routine */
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
    struct job_region *regions;
    size_t region_count;
    struct advice_list advice;
};

void run_add(struct run *run, const struct pe_profile *profile);
struct job_region *run_region(struct run *run, const char *name); /* adds it if it is new */
void run_free(struct run *run);

/* When all profiles are in: puts the costliest site first. */
void run_sort_sites(struct run *run);

/* After that: fills in the advice for the run and for each region. */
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
