/* When the profiler records, and when it writes. The runtime says when the library starts and
 * stops, which covers nested and repeated init, start_pes, and programs that never finalize. */
#include "tools/common/command.h"
#include "tools/profile/preload.h"
#include "tools/profile/profile.h"
#include "tools/profile/record/calls.h"
#include "tools/profile/record/clock.h"
#include "tools/profile/record/counters.h"
#include "tools/profile/record/events.h"
#include "tools/profile/record/regions.h"
#include "tools/profile/record/timeline.h"
#include "tools/profile/record/unwrapped.h"
#include "tools/profile/record/waiting.h"
#include "tools/profile/report/gather.h"
#include "tools/profile/report/output.h"
#include "tools/profile/report/transfer.h"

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
static uint64_t init_began_ns;
static atomic_bool wrapped; /* the init came through its wrapper, so other calls will too */
static atomic_bool records_unwrapped;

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
    wrapped = true;
    pshmem_init();
}

int shmem_init_thread(int requested, int *provided) {
    wrapped = true;
    return pshmem_init_thread(requested, provided);
}

void start_pes(int npes) {
    wrapped = true;
    pstart_pes(npes);
}

/* Reads the clock as the PEs leave a barrier, and returns this host's earliest reading. */
static uint64_t common_origin(const struct oriel_call *call) {
    oriel_runtime.sync(call, oriel_runtime.world);
    uint64_t reading = clock_ticks();
    oriel_runtime.agree(call, oriel_runtime.host, ORIEL_OP_MIN, &reading, 1);
    return reading;
}

static void start_first(const struct oriel_call *call) {
    struct oriel_event asked = {ORIEL_EVENT_SIMULATED_CLOCK, .clock.for_tools = NULL};
    simulated_clock = oriel_runtime.notify(asked).clock.for_tools;
    output_locate(oriel_runtime.settings->profile.text);
    if (oriel_runtime.job->pe == 0) output_check();
    if (!wrapped) unwrapped_start();
    records_unwrapped = !wrapped;
    spans_start();
    events_start();
    started = time(NULL);
    first_instant = instant_now();
    origin_ticks = common_origin(call);
    counters_start();
    waiting_start();
    init_ns = clock_ns() - init_began_ns;
}

static void on_start(const struct oriel_call *call) {
    if (!started && oriel_runtime.settings->profile.given) start_first(call);
    if (started) regions_start();
}

static struct pe_profile *own_profile(void) {
    struct instant now = instant_now();
    struct time_scale scale = {origin_ticks, now.ticks,
                               (double)(now.ns - first_instant.ns) /
                                   (double)(now.ticks - first_instant.ticks)};
    struct pe_profile *profile = oriel_allocate(1, sizeof *profile);
    profile->head.pe = oriel_runtime.job->pe;
    profile->head.crowded = oriel_runtime.job->crowded && !simulated_clock;
    gethostname(profile->head.host, sizeof profile->head.host - 1);
    profile->head.elapsed = scaled(&scale, ticks_between(origin_ticks, now.ticks));
    profile->head.first_on_host = oriel_runtime.job->nominal_host.size
                                      ? oriel_runtime.job->nominal_host.start
                                      : oriel_runtime.job->host_members[0];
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
    struct run *run = oriel_allocate(1, sizeof *run);
    run->command = command;
    run->started = started;
    run->npes = oriel_runtime.job->npes;
    run->ended_by = ended_by;
    run->predicted_for = simulated_clock ? oriel_runtime.settings->predict.text : NULL;
    run->cpu_atomics_possible =
        !oriel_runtime.job->one_host && oriel_runtime.settings->direct.value != ORIEL_OFF;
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
    transfers_stop(call);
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
    if (finalizes) span_begin_unwrapped(&span, ROUTINE_shmem_finalize, call, 0);
    if (atomic_load_explicit(&recording, memory_order_acquire))
        waiting_time_call(call);
    else
        oriel_runtime.call_continue(call);
    if (finalizes) span_end(&span);
}

static void on_entry(struct oriel_call *call) {
    if (span_submit(call) || !records_unwrapped)
        oriel_runtime.call_continue(call);
    else
        unwrapped_record(call);
}

static void on_entry_event(struct oriel_event *event) { span_correct_site(&event->site); }

static bool sees_every_call(void) { return records_unwrapped; }

static void on_event(struct oriel_event *event) {
    switch (event->kind) {
    case ORIEL_EVENT_PREPARE: init_began_ns = clock_ns(); break;
    case ORIEL_EVENT_START: on_start(event->call); break;
    case ORIEL_EVENT_STOP: on_stop(event->call); break;
    case ORIEL_EVENT_CONTROL: regions_control(event->level); break;
    case ORIEL_EVENT_REGION_BEGIN: region_begin(event->text); break;
    case ORIEL_EVENT_REGION_END: region_end(); break;
    case ORIEL_EVENT_GLOBAL_EXIT: on_global_exit(event->called_here); break;
    default: break;
    }
}

/* There are two hooks. One comes before the task library's, while the call is still on its own
 * thread. The other comes after it, so that a barrier's wait for tasks is no waiting for PEs. */
static void load(const struct oriel_services *services, bool early) {
    static const struct oriel_hook entry = {
        .call = on_entry, .sees_every_call = sees_every_call, .event = on_entry_event};
    static const struct oriel_hook hook = {.call = on_call, .event = on_event};
    oriel_runtime = *services;
    command = oriel_command_line(); /* before the program can change its arguments */
    preload_wrappers(early);
    oriel_runtime.attach(ORIEL_HOOK_ENTRY, &entry);
    oriel_runtime.attach(ORIEL_HOOK_PROFILE, &hook);
}

__attribute__((visibility("default")))
const struct oriel_tool shmemx_oriel_tool = {ORIEL_INTERFACE_VERSION, load};

/* AddressSanitizer's runtime would refuse to start behind a preloaded library. */
__attribute__((visibility("default"), no_sanitize("address"))) const char *
__asan_default_options(void) {
    return "verify_asan_link_order=0";
}
