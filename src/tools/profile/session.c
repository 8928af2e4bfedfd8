/* When the profiler records, and when it writes. The core says when the library starts and stops,
 * which covers nested and repeated init, start_pes, and programs that never finalize. */
#include "tools/profile/profile.h"
#include "tools/profile/record/calls.h"
#include "tools/profile/record/clock.h"
#include "tools/profile/record/counters.h"
#include "tools/profile/record/events.h"
#include "tools/profile/record/regions.h"
#include "tools/profile/record/timeline.h"
#include "tools/profile/record/waiting.h"
#include "tools/profile/report/gather.h"
#include "tools/profile/report/output.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct instant {
    uint64_t ticks, ns;
};

static char **command;
static time_t started;
static struct instant first_instant;
static uint64_t init_ns, stopped_ticks;
static _Atomic uint64_t init_began_ns; /* 0 if the call bypassed its wrapper */

/* Reads both clocks, again if the thread was interrupted in between. */
static struct instant instant_now(void) {
    enum { CLOSE_TICKS = 5000, TRIES = 10 };
    for (int tries = 1;; tries++) {
        struct instant now = {clock_ticks(), 0};
        now.ns = clock_ns();
        if (clock_ticks() - now.ticks < CLOSE_TICKS || tries == TRIES) return now;
    }
}

void shmem_init(void) {
    init_began_ns = clock_ns();
    pshmem_init();
}

int shmem_init_thread(int requested, int *provided) {
    init_began_ns = clock_ns();
    return pshmem_init_thread(requested, provided);
}

void start_pes(int npes) {
    init_began_ns = clock_ns();
    pstart_pes(npes);
}

static void start_first(const struct oriel_call *call) {
    output_locate(core->settings->profile.text);
    if (core->job->pe == 0) output_check();
    if (core->job->pe == 0 && !init_began_ns)
        core->warn(call->site, "this call bypassed the profiler, and so will all that the program "
                               "looks up in liboriel by name (ctypes does) or wraps itself");
    counters_start();
    spans_start();
    events_start();
    started = time(NULL);
    first_instant = instant_now();
    origin_ticks = core->profiling_origin(call, clock_ticks);
    if (init_began_ns) init_ns = clock_ns() - init_began_ns;
}

static void on_start(const struct oriel_call *call) {
    if (!started && core->settings->profile.given) start_first(call);
    if (started) regions_start();
}

static struct pe_profile *own_profile(void) {
    struct instant now = instant_now();
    struct time_scale scale = {origin_ticks, now.ticks,
                               (double)(now.ns - first_instant.ns) /
                                   (double)(now.ticks - first_instant.ticks)};
    struct pe_profile *profile = core->allocate(1, sizeof *profile);
    profile->head.pe = core->job->pe;
    profile->head.crowded = core->job->crowded;
    gethostname(profile->head.host, sizeof profile->head.host - 1);
    profile->head.elapsed = scaled(&scale, ticks_between(origin_ticks, now.ticks));
    profile->head.first_on_host = core->job->host_members[0];
    profile->head.init = init_ns;
    regions_export(profile, &scale);
    waiting_export(profile, &scale, stopped_ticks);
    counters_export(profile, &scale);
    for (int region = 0; region < profile->head.region_count; region++)
        add_split(&profile->head.split, &profile->head.regions[region].split);
    events_export(profile, &scale);
    return profile;
}

static struct run *new_run(const char *ended_by) {
    struct run *run = core->allocate(1, sizeof *run);
    run->command = command;
    run->started = started;
    run->npes = core->job->npes;
    run->ended_by = ended_by;
    run->cpu_atomics_possible = !core->job->one_host && core->settings->direct.value != ORIEL_OFF;
    run->event_limit = events_limit();
    return run;
}

/* Counts go on after another init, and the next stop writes them all again. */
static void on_stop(const struct oriel_call *call) {
    if (!started) return;
    stopped_ticks = regions_stop();
    struct pe_profile *profile = own_profile();
    struct run *run = new_run(call->site.routine);
    gather_and_write(run, profile, false);
    pe_profile_free(profile);
    run_free(run);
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
        stopped_ticks = regions_stop();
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
    if (finalizes && ((struct oriel_finalize_call *)call)->last) regions_finalize();
    if (finalizes) span_begin(&span, ROUTINE_shmem_finalize, call->site.caller, 0);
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
        .submitted = span_note_route,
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
