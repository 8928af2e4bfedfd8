#include "profile/counters.h"

#include "profile/profile.h"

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
        counters =
            core->allocate(1, sizeof *counters + (size_t)core->job->npes * sizeof *counters->peers);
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
        core->fail(PROFILE_SITE, "the program has used up the keys for thread-specific data");
    counters_adopt();
}

void counters_export(struct pe_profile *profile, const struct time_scale *scale) {
    profile->peers = core->allocate((size_t)core->job->npes, sizeof *profile->peers);
    pthread_mutex_lock(&mutex);
    profile->head.threads = threads;
    for (const struct counters *counters = all.first; counters; counters = counters->link.next) {
        add_counts(&profile->head.counts, &counters->counts);
        for (int pe = 0; pe < core->job->npes; pe++)
            for (int kind = 0; kind < MOVING_KINDS; kind++)
                add_volume(&profile->peers[pe].kinds[kind], counters->peers[pe].kinds[kind]);
    }
    pthread_mutex_unlock(&mutex);
    for (int routine = 0; routine < ROUTINES; routine++) {
        struct routine_count *count = &profile->head.counts.routines[routine];
        count->time = scaled(scale, count->time);
        count->longest = scaled(scale, count->longest);
    }
}
