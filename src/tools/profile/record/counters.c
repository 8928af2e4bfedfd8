#include "tools/profile/record/counters.h"

#include <pthread.h>

_Thread_local struct counters *thread_counters;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t thread_end;
static struct oriel_list all;
static uint32_t threads;

/* A later thread goes on with these counters, so memory does not grow with the threads that come
 * and go. */
static void retire(void *counters) {
    ((struct counters *)counters)->in_use = false;
    thread_counters = NULL;
}

struct counters *counters_adopt(void) {
    pthread_mutex_lock(&mutex);
    struct counters *counters = all.first;
    while (counters && counters->in_use) counters = counters->link.next;
    if (!counters) {
        counters = oriel_allocate(1, sizeof *counters);
        counters->timeline.origin = origin_ticks;
        oriel_list_append(&all, &counters->link);
    }
    counters->in_use = true;
    counters->thread = threads++;
    pthread_mutex_unlock(&mutex);
    pthread_setspecific(thread_end, counters);
    return thread_counters = counters;
}

void counters_start(void) {
    if (pthread_key_create(&thread_end, retire))
        oriel_fail(PROFILE_SITE, "the program has used up the keys for thread-specific data");
    counters_adopt();
}

struct region_counters *counters_add_region(struct counters *counters, int region) {
    size_t peer_bytes = (size_t)oriel_runtime.job->npes * sizeof(struct peer_count);
    struct region_counters *added = oriel_allocate(1, sizeof *added + peer_bytes);
    added->timeline.origin = region_origin(region);
    return counters->regions[region] = added;
}

static void export_traffic(struct pe_profile *profile, const struct counters *counters) {
    int npes = oriel_runtime.job->npes;
    for (int region = 0; region < profile->head.region_count; region++) {
        const struct region_counters *in_region = counters->regions[region];
        if (!in_region) continue;
        for (int pe = 0; pe < npes; pe++)
            for (int kind = 0; kind < MOVING_KINDS; kind++)
                add_volume(&profile->peers[region * npes + pe].kinds[kind],
                           in_region->peers[pe].kinds[kind]);
        add_sizes(&profile->details[region].sizes, &in_region->sizes);
        add_sizes(&profile->head.counts.sizes, &in_region->sizes);
    }
}

static uint64_t at_most(uint64_t value, uint64_t whole, uint64_t taken) {
    return value + taken <= whole ? value : whole > taken ? whole - taken : 0;
}

/* The thread's part in the mean of the time spent communicating. Each is weighted by its own such
 * time, so that a thread that hardly communicates does not hide one that does. */
static double weight_of(const struct counters *counters) {
    double weight = 0;
    for (int i = 0; i < TIME_SLICES; i++) weight += (double)counters->timeline.slices[i];
    return weight;
}

/* The result is capped at the time that the PE did not spend waiting. */
static void add_communicating(struct slices *sum, struct timeline timeline, uint64_t end,
                              const struct time_scale *scale) {
    uint64_t own[TIME_SLICES];
    timeline_export(timeline, end, scale, own);
    for (int i = 0; i < TIME_SLICES; i++)
        sum->communicating[i] =
            at_most(sum->communicating[i] + own[i], sum->length, sum->waiting[i]);
}

static void export_communicating(struct pe_profile *profile, const struct counters *counters,
                                 struct time_scale scale, double share) {
    scale.ns_per_tick *= share;
    add_communicating(&profile->head.slices, counters->timeline, scale.end_ticks, &scale);
    for (int region = 0; region < profile->head.region_count; region++) {
        const struct region_counters *in_region = counters->regions[region];
        if (!in_region) continue;
        add_communicating(&profile->details[region].slices, in_region->timeline,
                          region_last_tick(region), &scale);
        struct split *split = &profile->head.regions[region].split;
        split->communicating =
            at_most(split->communicating + scaled(&scale, in_region->communicating),
                    split->profiled, total_waiting(split));
    }
}

void counters_export(struct pe_profile *profile, const struct time_scale *scale) {
    profile->peers =
        oriel_allocate((size_t)profile->head.region_count * (size_t)oriel_runtime.job->npes,
                       sizeof *profile->peers);
    pthread_mutex_lock(&mutex);
    profile->head.threads = threads;
    double weights = 0;
    for (const struct counters *counters = all.first; counters; counters = counters->link.next)
        weights += weight_of(counters);
    for (const struct counters *counters = all.first; counters; counters = counters->link.next) {
        export_traffic(profile, counters);
        sites_export(&counters->sites, profile, scale);
        if (weights > 0)
            export_communicating(profile, counters, *scale, weight_of(counters) / weights);
    }
    pthread_mutex_unlock(&mutex);
}
