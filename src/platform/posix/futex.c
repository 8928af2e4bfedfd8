/* Sleeping on a word of shared memory. macOS has no semaphore or condition that can lie there, so
 * a sleeper looks at the word now and then, and only this process's wake-ups come at once. */
#include "platform/process_exit.h"

#include <pthread.h>
#include <time.h>

enum { LOOK_NS = 100000000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;

void oriel_platform_sleep_on(_Atomic uint32_t *word, uint32_t value, uint64_t limit_ns) {
    long look_ns = limit_ns && limit_ns < LOOK_NS ? (long)limit_ns : LOOK_NS;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + look_ns) / 1000000000;
    until.tv_nsec = (until.tv_nsec + look_ns) % 1000000000;
    pthread_mutex_lock(&mutex);
    if (*word == value) pthread_cond_timedwait(&woken, &mutex, &until);
    pthread_mutex_unlock(&mutex);
}

void oriel_platform_wake(_Atomic uint32_t *word) {
    (void)word;
    pthread_mutex_lock(&mutex);
    pthread_cond_broadcast(&woken);
    pthread_mutex_unlock(&mutex);
}

bool oriel_platform_wakes_other_processes(void) { return false; }
