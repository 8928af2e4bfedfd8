/* One PE's results, in the form that travels to the PE that writes the files. */
#ifndef ORIEL_TOOLS_PROFILE_PE_PROFILE_H
#define ORIEL_TOOLS_PROFILE_PE_PROFILE_H

#include "base/call.h"
#include "tools/profile/record/kinds.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Size class 0 holds empty messages, and class c those of at most 2^(c-1) bytes. */
enum { SIZE_CLASSES = 64, TIME_SLICES = 256, HOST_NAME_BYTES = 256, NO_PEER = -1 };

/* Times are ticks while the program runs, and nanoseconds in a profile. */
struct routine_count {
    uint64_t calls, bytes, time, longest;
};

struct volume {
    uint64_t messages, bytes;
};

struct peer_count {
    struct volume kinds[MOVING_KINDS];
};

struct sizes {
    struct volume of[MOVING_KINDS][SIZE_CLASSES];
};

struct counts {
    struct routine_count routines[ROUTINES];
    struct sizes sizes;
};

struct event {
    uint64_t begin, duration, bytes;
    int32_t peer;
    uint32_t thread;
    uint16_t routine;
    bool interleaved; /* other calls ran on its thread meanwhile, or it ended on another thread */
};

enum distance { TO_SELF, TO_HOST_MATE, TO_OTHER_HOST, DISTANCES };

/* A call with one target has the cell `distance * ORIEL_ROUTES + route`, and any other the last. */
enum { NO_TARGET = DISTANCES * ORIEL_ROUTES, ROUTE_CELLS };

struct tally {
    uint64_t calls, bytes, time;
};

/* Boyer and Moore's majority vote: the word had at least `lead` of the calls. */
struct vote {
    uint64_t word; /* an address while the program runs, and in a profile its symmetric place */
    int pe;
    uint64_t lead;
};

struct site_counts {
    struct tally routes[ROUTE_CELLS];
    uint64_t longest;
    uint64_t untimed; /* calls whose time is estimated from a sample */
    /* Round trips that could have overlapped, or quiets that complete a lone put. */
    uint64_t repeats, repeat_time;
    struct vote hottest;
};

/* How far a site's path of calls is followed outwards. */
enum { SITE_FRAMES = 16 };

struct site_record {
    enum routine routine;
    int region, depth;
    struct {
        size_t module; /* where its path starts in the profile's `modules` */
        uintptr_t offset;
    } frames[SITE_FRAMES];
    struct site_counts counts;
};

enum { REGION_START_UP, REGION_MAIN, REGION_FINALIZATION, DEFAULT_REGIONS };
enum { MAX_REGIONS = DEFAULT_REGIONS + 64, REGION_NAME_BYTES = 128 };

struct split {
    uint64_t profiled, communicating, waiting[WAITING_KINDS];
};

struct region {
    char name[REGION_NAME_BYTES];
    uint64_t begin, end; /* of its first and its last stretch */
    struct split split;
};

/* A stretch of time in slices: how much of each was profiled, and what went to waiting and to
 * communicating. */
struct slices {
    uint64_t length, profiled[TIME_SLICES], waiting[TIME_SLICES], communicating[TIME_SLICES];
};

/* What is too large to have room in the head for every possible region. */
struct region_details {
    struct slices slices; /* from the region's beginning */
    struct sizes sizes;
};

struct pe_profile_head {
    int pe;
    uint32_t threads;
    bool crowded;
    char host[HOST_NAME_BYTES];
    int first_on_host;
    uint64_t init, elapsed;
    uint64_t events, dropped_events;
    size_t sites, module_bytes;
    int region_count;
    struct region regions[MAX_REGIONS];
    struct split split;   /* the regions' sum */
    struct slices slices; /* without `profiled` */
    struct counts counts;
};

struct pe_profile {
    struct pe_profile_head head;
    struct region_details *details; /* for each region */
    struct peer_count *peers;       /* for each region, one for each PE of the job */
    struct event *events;
    struct site_record *sites;
    char *modules; /* paths, each with its NUL */
};

/* Turns this PE's ticks into nanoseconds. */
struct time_scale {
    uint64_t origin_ticks, end_ticks;
    double ns_per_tick;
};

static inline uint64_t scaled(const struct time_scale *scale, uint64_t ticks) {
    return (uint64_t)((double)ticks * scale->ns_per_tick);
}

static inline uint64_t total_waiting(const struct split *split) {
    uint64_t total = 0;
    for (int kind = 0; kind < WAITING_KINDS; kind++) total += split->waiting[kind];
    return total;
}

static inline void add_volume(struct volume *sum, struct volume part) {
    sum->messages += part.messages;
    sum->bytes += part.bytes;
}

static inline uint64_t total_computing(const struct split *split) {
    uint64_t blocked = split->communicating + total_waiting(split);
    return split->profiled > blocked ? split->profiled - blocked : 0;
}

static inline void add_tally(struct tally *sum, struct tally part) {
    sum->calls += part.calls;
    sum->bytes += part.bytes;
    sum->time += part.time;
}

static inline void add_vote(struct vote *sum, struct vote part) {
    if (sum->word == part.word && sum->pe == part.pe)
        sum->lead += part.lead;
    else if (sum->lead >= part.lead)
        sum->lead -= part.lead;
    else
        *sum = (struct vote){part.word, part.pe, part.lead - sum->lead};
}

struct tally site_total(const struct site_counts *counts);
void add_site_counts(struct site_counts *sum, const struct site_counts *part);
void add_split(struct split *sum, const struct split *part);
void pe_profile_free(struct pe_profile *profile);
void add_sizes(struct sizes *sum, const struct sizes *part);
void add_counts(struct counts *sum, const struct counts *part);

#endif
