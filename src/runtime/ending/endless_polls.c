#include "runtime/ending/endless_polls.h"

#include "base/clock.h"
#include "base/helper_thread.h"
#include "base/hooks.h"
#include "contexts/fast_path.h"
#include "platform/inspect.h"
#include "platform/process_exit.h"
#include "runtime/ending/pe_status.h"
#include "runtime/ending/running_threads.h"
#include "tools/check/deadlock/polling.h"
#include "tools/check/deadlock/spin_trace.h"

#include <unistd.h>

/* A look slows a PE that works, so the rests grow. */
enum { REST_NS = 1000000000, MOST_RESTS = 8, STEP_NS = 20000000, STEPS_TO_FIRST_CALL = 25 };

/* Shorter than a verdict takes, so none rests on a loop that has ended. */
enum { VALID_NS = 700000000 };

static pthread_t watcher;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* held to start and to stop it */
static atomic_bool looking;
static _Atomic uint32_t watching;
static _Atomic long last_caller; /* a thread */

static bool is_looking(void) { return looking; }

static void on_call(struct oriel_call *call) {
    static _Thread_local long thread;
    if (!looking) {
        oriel_call_continue(call);
        return;
    }
    bool stepped_over = oriel_polling_enter();
    oriel_call_continue(call);
    if (!thread) thread = oriel_inspect_thread_id();
    last_caller = thread;
    oriel_polling_leave(call, stepped_over);
}

/* A poll may run handlers, which a trace would step over. The checker looks by itself. */
static bool may_look(void) {
    return !oriel_hook_is_attached(ORIEL_HOOK_MESSAGES) &&
           !oriel_hook_is_attached(ORIEL_HOOK_CHECK) &&
           oriel_spin_trace_prepare(getpid()) == ORIEL_TRACEABLE;
}

static bool only_polls(struct oriel_poller_thread *poller) {
    oriel_platform_sleep_on(&watching, true, STEP_NS);
    return watching && last_caller && !oriel_pe_active && oriel_at_most_threads_run(1) &&
           oriel_polls_in_vain(last_caller, poller) && !oriel_pe_active;
}

/* Goes on for as long as the PE stays in one loop. */
static void look(void) {
    static const struct oriel_hook hook = {.call = on_call, .sees_every_call = is_looking};
    oriel_hook_attach(ORIEL_HOOK_ENDLESS_POLLS, &hook);
    oriel_pe_active = false;
    last_caller = 0;
    looking = true;
    oriel_fast_path_update();
    for (int step = 0; step < STEPS_TO_FIRST_CALL && !last_caller; step++)
        oriel_platform_sleep_on(&watching, true, STEP_NS);
    struct oriel_poller_thread first, next;
    if (only_polls(&first))
        while (only_polls(&next) && next.fingerprint == first.fingerprint)
            oriel_own_status->blocked_until_ns = oriel_now_ns() + VALID_NS;
    looking = false;
    oriel_fast_path_update();
}

static void *watch(void *unused) {
    oriel_inspect_hide_thread(true);
    for (uint64_t rests = 1;; rests += rests < MOST_RESTS) {
        oriel_platform_sleep_on(&watching, true, rests * REST_NS);
        if (!watching) break;
        if (may_look()) look();
    }
    oriel_inspect_hide_thread(false);
    return unused;
}

void oriel_endless_polls_watch(void) {
    pthread_mutex_lock(&mutex);
    if (!oriel_own_status->exited && !atomic_exchange(&watching, true))
        watching = oriel_start_helper_thread(&watcher, NULL, watch);
    pthread_mutex_unlock(&mutex);
}

void oriel_endless_polls_stop(void) {
    pthread_mutex_lock(&mutex);
    if (atomic_exchange(&watching, false)) {
        oriel_pe_active = true;
        oriel_platform_wake(&watching);
        pthread_join(watcher, NULL);
    }
    pthread_mutex_unlock(&mutex);
}
