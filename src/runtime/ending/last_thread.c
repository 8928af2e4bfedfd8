#include "runtime/ending/last_thread.h"

#include "base/clock.h"
#include "base/helper_thread.h"
#include "base/program_threads.h"
#include "platform/inspect.h"
#include "platform/process_exit.h"

#include <stdlib.h>

enum { FIRST_LOOK_NS = 1000000, LAST_LOOK_NS = 500000000 };

static sigset_t programs_mask;

/* Workers wait for tasks until the library stops, so they do not count. -1 if unknown. */
static int count_threads(void) {
    size_t found;
    struct oriel_thread *threads = oriel_program_threads(&found);
    if (!threads) return -1;
    int count = 0;
    for (size_t i = 0; i < found; i++) count += !threads[i].runs_tasks;
    free(threads);
    return count;
}

static void *exit_after_last_thread(void *unused) {
    oriel_inspect_hide_thread(true);
    for (uint64_t rest_ns = FIRST_LOOK_NS;; rest_ns *= rest_ns < LAST_LOOK_NS / 2 ? 2 : 1) {
        oriel_sleep_ns(rest_ns);
        /* One look could miss a thread that starts another and ends. */
        int left = count_threads();
        if (left == 0) left = count_threads();
        if (left < 0) return unused;
        if (left == 0) break;
    }
    pthread_sigmask(SIG_SETMASK, &programs_mask, NULL);
    exit(EXIT_SUCCESS);
}

static void on_thread_end(void *unused) {
    (void)unused;
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, NULL, &programs_mask);
    if (oriel_start_helper_thread(&thread, NULL, exit_after_last_thread)) pthread_detach(thread);
}

void oriel_watch_last_thread(void) {
    static pthread_key_t key;
    oriel_platform_stay_loaded();
    if (pthread_key_create(&key, on_thread_end) == 0) pthread_setspecific(key, &key);
}
