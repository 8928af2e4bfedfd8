/* When the profiler records, and when it writes. The core says when the library starts and stops,
 * which covers nested and repeated init, start_pes, and programs that never finalize. */
#include "profile/calls.h"
#include "profile/clock.h"
#include "profile/counters.h"
#include "profile/events.h"
#include "profile/gather.h"
#include "profile/output.h"
#include "profile/profile.h"
#include "profile/waiting.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct instant {
    uint64_t ticks, ns;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards the next four */
static bool running, paused;
static uint64_t recording_since, recorded_ticks;

static char **command;
static time_t started;
static struct instant first_instant;
static uint64_t origin_ticks;
static atomic_bool init_was_wrapped;

/* Reads both clocks, again if the thread was interrupted in between. */
static struct instant instant_now(void) {
    enum { CLOSE_TICKS = 5000, TRIES = 10 };
    for (int tries = 1;; tries++) {
        struct instant now = {clock_ticks(), 0};
        now.ns = clock_ns();
        if (clock_ticks() - now.ticks < CLOSE_TICKS || tries == TRIES) return now;
    }
}

static void set_state(bool *state, bool value) {
    pthread_mutex_lock(&mutex);
    uint64_t now = clock_ticks();
    if (recording) recorded_ticks += ticks_between(recording_since, now);
    recording_since = now;
    *state = value;
    recording = running && !paused;
    pthread_mutex_unlock(&mutex);
}

void shmem_pcontrol(int level, ...) { set_state(&paused, level <= 0); }

void shmem_init(void) {
    init_was_wrapped = true;
    pshmem_init();
}

int shmem_init_thread(int requested, int *provided) {
    init_was_wrapped = true;
    return pshmem_init_thread(requested, provided);
}

void start_pes(int npes) {
    init_was_wrapped = true;
    pstart_pes(npes);
}

static void start_first(const struct oriel_call *call) {
    output_locate(core->settings->profile.text);
    if (core->job->pe == 0) output_check();
    if (core->job->pe == 0 && !init_was_wrapped)
        core->warn(call->site, "this call bypassed the profiler, and so will all that the program "
                               "looks up in liboriel by name (ctypes does) or wraps itself");
    counters_start();
    events_start();
    started = time(NULL);
    first_instant = instant_now();
    origin_ticks = core->profiling_origin(call, clock_ticks);
    waiting_start(origin_ticks);
}

static void on_start(const struct oriel_call *call) {
    if (!started && core->settings->profile.given) start_first(call);
    if (started) set_state(&running, true);
}

static struct pe_profile *own_profile(void) {
    struct instant now = instant_now();
    struct time_scale scale = {origin_ticks, (double)(now.ns - first_instant.ns) /
                                                 (double)(now.ticks - first_instant.ticks)};
    struct pe_profile *profile = core->allocate(1, sizeof *profile);
    profile->head.pe = core->job->pe;
    profile->head.crowded = core->job->crowded;
    gethostname(profile->head.host, sizeof profile->head.host - 1);
    profile->head.elapsed = scaled(&scale, ticks_between(origin_ticks, now.ticks));
    profile->head.profiled = scaled(&scale, recorded_ticks);
    waiting_export(profile, &scale, recording_since);
    counters_export(profile, &scale);
    events_export(profile, &scale);
    return profile;
}

static struct run *new_run(const char *ended_by) {
    struct run *run = core->allocate(1, sizeof *run);
    run->command = command;
    run->started = started;
    run->npes = core->job->npes;
    run->ended_by = ended_by;
    run->event_limit = events_limit();
    return run;
}

/* Counts go on after another init, and the next stop writes them all again. */
static void on_stop(const struct oriel_call *call) {
    if (!started) return;
    set_state(&running, false);
    struct pe_profile *profile = own_profile();
    struct run *run = new_run(call->site.routine);
    gather_and_write(run, profile, false);
    pe_profile_free(profile);
    free(run);
}

/* A thread that calls shmem_global_exit waits here for one that heard of another PE's call. */
static void on_global_exit(bool called_here) {
    static pthread_mutex_t exit_mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct pe_profile *profile;
    static struct run *run;
    static bool written;
    if (!started) return;
    pthread_mutex_lock(&exit_mutex);
    if (!profile) {
        set_state(&running, false);
        profile = own_profile();
        run = new_run("shmem_global_exit");
        written = gather_and_write(run, profile, true);
    }
    if (called_here && !written) write_alone(run, profile);
    written |= called_here;
    pthread_mutex_unlock(&exit_mutex);
}

/* The last finalize writes the profile before it returns, so no wrapper could count it. */
static void on_call(struct oriel_call *call) {
    struct span span;
    bool finalizes =
        call->kind == ORIEL_CALL_FINALIZE && !((struct oriel_finalize_call *)call)->repeated;
    if (finalizes) span_begin(&span, ROUTINE_shmem_finalize, NULL);
    if (atomic_load_explicit(&recording, memory_order_acquire))
        waiting_time_call(call);
    else
        core->call_continue(call);
    if (finalizes) span_end(&span);
}

__attribute__((constructor)) static void attach(void) {
    static const struct oriel_hook hook = {
        .start = on_start,
        .stop = on_stop,
        .call = on_call,
        .global_exit = on_global_exit,
        .take_caller = span_take_caller,
    };
    core = shmemx_oriel_services(ORIEL_VERSION);
    command = core->command(); /* before the program can change its arguments */
    core->attach(ORIEL_HOOK_PROFILE, &hook);
}

/* AddressSanitizer's runtime would refuse to start behind a preloaded library. */
__attribute__((visibility("default"), no_sanitize("address"))) const char *
__asan_default_options(void) {
    return "verify_asan_link_order=0";
}
