#include "runtime/ending/last_thread.h"

#include "base/clock.h"
#include "base/helper_thread.h"
#include "platform/inspect.h"
#include "platform/process_exit.h"
#include "runtime/ending/running_threads.h"

#include <stdlib.h>

enum { FIRST_LOOK_NS = 1000000, LAST_LOOK_NS = 500000000 };

static sigset_t programs_mask;

static void *exit_after_last_thread(void *unused) {
    oriel_inspect_hide_thread(true);
    for (uint64_t rest_ns = FIRST_LOOK_NS;; rest_ns *= rest_ns < LAST_LOOK_NS / 2 ? 2 : 1) {
        oriel_sleep_ns(rest_ns);
        /* One look could miss a thread that starts another and ends. */
        int left = oriel_count_program_threads();
        if (left == 0) left = oriel_count_program_threads();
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
