/* One PE's results, in the form that travels to the PE that writes the files. */
#ifndef ORIEL_PROFILE_PE_PROFILE_H
#define ORIEL_PROFILE_PE_PROFILE_H

#include "profile/kinds.h"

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

struct counts {
    struct routine_count routines[ROUTINES];
    struct volume sizes[MOVING_KINDS][SIZE_CLASSES];
};

struct event {
    uint64_t begin, duration, bytes;
    int32_t peer;
    uint32_t thread;
    uint16_t routine;
    bool interleaved; /* other calls ran on its thread meanwhile, or it ended on another thread */
};

struct waiting {
    uint64_t kinds[WAITING_KINDS];
    uint64_t slice_length;
    uint64_t slices[TIME_SLICES];
};

struct pe_profile_head {
    int pe;
    uint32_t threads;
    bool crowded;
    char host[HOST_NAME_BYTES];
    uint64_t elapsed, profiled;
    uint64_t events, dropped_events;
    struct waiting waiting;
    struct counts counts;
};

struct pe_profile {
    struct pe_profile_head head;
    struct peer_count *peers; /* one for each PE of the job */
    struct event *events;
};

/* Turns this PE's ticks into nanoseconds. */
struct time_scale {
    uint64_t origin_ticks;
    double ns_per_tick;
};

static inline uint64_t scaled(const struct time_scale *scale, uint64_t ticks) {
    return (uint64_t)((double)ticks * scale->ns_per_tick);
}

static inline uint64_t total_waiting(const struct waiting *waiting) {
    uint64_t total = 0;
    for (int kind = 0; kind < WAITING_KINDS; kind++) total += waiting->kinds[kind];
    return total;
}

static inline void add_volume(struct volume *sum, struct volume part) {
    sum->messages += part.messages;
    sum->bytes += part.bytes;
}

void pe_profile_free(struct pe_profile *profile);
void add_counts(struct counts *sum, const struct counts *part);

#endif
