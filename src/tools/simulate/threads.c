#include "tools/simulate/threads.h"

#include "tools/common/runtime.h"

#include <shmem.h>
#include <stdlib.h>

static pthread_t handle;
static long id;

void oriel_schedule_this_thread(void) {
    handle = pthread_self();
    id = oriel_inspect_thread_id();
}

bool oriel_on_scheduled_thread(void) { return pthread_equal(pthread_self(), handle); }

long oriel_scheduled_thread(void) { return id; }

bool oriel_scheduled_thread_sleeps(void) {
    size_t count;
    struct oriel_thread *threads = oriel_inspect_threads(&count);
    bool sleeps = !count;
    for (size_t i = 0; i < count; i++) sleeps |= threads[i].id == id && threads[i].sleeps;
    free(threads);
    return sleeps;
}

bool oriel_other_threads_run(void) {
    size_t count;
    struct oriel_thread *threads = oriel_runtime.program_threads(&count);
    bool run = !count && oriel_runtime.job->thread_level > SHMEM_THREAD_SINGLE;
    for (size_t i = 0; i < count; i++)
        run |= threads[i].id != id && threads[i].state != ORIEL_THREAD_PARKED;
    free(threads);
    return run;
}
