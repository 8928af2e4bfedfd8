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

static void export_traffic(struct pe_profile *profile, const struct counters *counters) {
    int npes = oriel_runtime.job->npes;
    for (int region = 0; region < profile->head.region_count; region++)
        for (int pe = 0; counters->peers[region] && pe < npes; pe++)
            for (int kind = 0; kind < MOVING_KINDS; kind++)
                add_volume(&profile->peers[region * npes + pe].kinds[kind],
                           counters->peers[region][pe].kinds[kind]);
    for (int kind = 0; kind < MOVING_KINDS; kind++)
        for (int size = 0; size < SIZE_CLASSES; size++)
            add_volume(&profile->head.counts.sizes[kind][size], counters->sizes[kind][size]);
}

static uint64_t at_most(uint64_t value, uint64_t whole, uint64_t taken) {
    return value + taken <= whole ? value : whole > taken ? whole - taken : 0;
}

/* The time spent communicating is a mean over the threads. Each is weighted by its own such time,
 * so that a thread that hardly communicates does not hide one that does. The result is capped at
 * the time that the PE did not spend waiting. */
static void export_communicating(struct pe_profile_head *head, const struct time_scale *scale) {
    double weights = 0, regions[MAX_REGIONS] = {0}, slices[TIME_SLICES] = {0};
    for (const struct counters *counters = all.first; counters; counters = counters->link.next) {
        uint64_t own_slices[TIME_SLICES];
        timeline_export(counters->timeline, scale, own_slices);
        double weight = 0;
        for (int i = 0; i < TIME_SLICES; i++) weight += (double)own_slices[i];
        for (int i = 0; i < TIME_SLICES; i++) slices[i] += weight * (double)own_slices[i];
        for (int i = 0; i < head->region_count; i++)
            regions[i] += weight * (double)scaled(scale, counters->communicating[i]);
        weights += weight;
    }
    if (weights == 0) return;
    for (int i = 0; i < TIME_SLICES; i++)
        head->communicating[i] =
            at_most((uint64_t)(slices[i] / weights), head->slice_length, head->waiting[i]);
    for (int i = 0; i < head->region_count; i++) {
        struct split *split = &head->regions[i].split;
        split->communicating =
            at_most((uint64_t)(regions[i] / weights), split->profiled, total_waiting(split));
    }
}

void counters_export(struct pe_profile *profile, const struct time_scale *scale) {
    profile->peers =
        oriel_allocate((size_t)profile->head.region_count * (size_t)oriel_runtime.job->npes,
                       sizeof *profile->peers);
    pthread_mutex_lock(&mutex);
    profile->head.threads = threads;
    for (const struct counters *counters = all.first; counters; counters = counters->link.next) {
        export_traffic(profile, counters);
        sites_export(&counters->sites, profile, scale);
    }
    export_communicating(&profile->head, scale);
    pthread_mutex_unlock(&mutex);
}
