#include "profile/tally.h"

#include "profile/core.h"

#include <pthread.h>

_Thread_local struct tally *thread_tally;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t thread_end;
static struct tally *all, *idle;
static uint32_t threads;

/* A later thread counts on in it, so memory does not grow with the threads that come and go. */
static void retire(void *tally) {
    pthread_mutex_lock(&mutex);
    ((struct tally *)tally)->next_idle = idle;
    idle = tally;
    pthread_mutex_unlock(&mutex);
    thread_tally = NULL;
}

struct tally *tally_adopt(void) {
    pthread_mutex_lock(&mutex);
    struct tally *tally = idle;
    if (tally) {
        idle = tally->next_idle;
    } else {
        tally = core->allocate(1, sizeof *tally + (size_t)core->job->npes * sizeof *tally->peers);
        tally->next = all;
        all = tally;
    }
    tally->thread = threads++;
    pthread_mutex_unlock(&mutex);
    pthread_setspecific(thread_end, tally);
    return thread_tally = tally;
}

void tallies_start(void) {
    if (pthread_key_create(&thread_end, retire))
        core->fail(PROFILE_SITE, "the program has used up the keys for thread-specific data");
    tally_adopt();
}

void tallies_export(struct record *record, const struct time_scale *scale) {
    record->peers = core->allocate((size_t)core->job->npes, sizeof *record->peers);
    pthread_mutex_lock(&mutex);
    record->head.threads = threads;
    for (const struct tally *tally = all; tally; tally = tally->next) {
        add_counts(&record->head.counts, &tally->counts);
        for (int pe = 0; pe < core->job->npes; pe++)
            for (int kind = 0; kind < MOVING_KINDS; kind++)
                add_volume(&record->peers[pe].kinds[kind], tally->peers[pe].kinds[kind]);
    }
    pthread_mutex_unlock(&mutex);
    for (int routine = 0; routine < ROUTINES; routine++) {
        struct routine_count *count = &record->head.counts.routines[routine];
        count->time = scaled(scale, count->time);
        count->longest = scaled(scale, count->longest);
    }
}
