#include "tools/profile/record/calls.h"

#include "base/forwarding.h"
#include "base/hash.h"
#include "tools/common/python/stacks.h"
#include "tools/profile/profile.h"
#include "tools/profile/record/clock.h"
#include "tools/profile/record/counters.h"
#include "tools/profile/record/events.h"

#include <string.h>

/* Reading the clock takes longer than a short load or store. So once the trace is full and a site
 * has been timed for a while, only a sample of such calls is timed. */
enum { SHORT_BYTES = 4096, SAMPLE_PERIOD = 64, INTERRUPTED_TICKS = 20000 };

static uint8_t *distances; /* by PE */
static uint64_t clock_cost;
static _Thread_local struct span *entered __attribute__((tls_model("initial-exec")));
static _Thread_local struct span *submitted __attribute__((tls_model("initial-exec")));

struct span *span_take_submitted(void) {
    struct span *span = submitted;
    submitted = NULL;
    return span;
}

void spans_start(void) {
    distances = oriel_allocate((size_t)oriel_runtime.job->npes, sizeof *distances);
    memset(distances, TO_OTHER_HOST, (size_t)oriel_runtime.job->npes);
    for (int i = 0; i < oriel_runtime.job->host_pes; i++)
        if (!oriel_nominally_remote(oriel_runtime.job, oriel_runtime.job->host_members[i]))
            distances[oriel_runtime.job->host_members[i]] = TO_HOST_MATE;
    distances[oriel_runtime.job->pe] = TO_SELF;
    clock_cost = UINT64_MAX;
    for (int i = 0; i < 100; i++) {
        uint64_t first = clock_ticks(), cost = ticks_between(first, clock_ticks());
        if (cost < clock_cost) clock_cost = cost;
    }
}

/* The gaps between samples are random, so that they cannot fall in step with the program's loops.
 */
static uint32_t weight_of(struct counters *counters, struct site *site, size_t bytes) {
    if (site->calls_to_time) {
        site->calls_to_time -= kind_communicates(routines[site->key.routine].kind);
        return 1;
    }
    if (bytes > SHORT_BYTES || atomic_load_explicit(&events_wanted, memory_order_relaxed)) return 1;
    if (counters->calls_to_skip--) return 0;
    counters->calls_to_skip = (uint32_t)(oriel_random(&counters->random) % (2 * SAMPLE_PERIOD - 1));
    return SAMPLE_PERIOD;
}

/* Not inlined. A task may move to another thread during its call, and the compiler must not reuse
 * the address of the first thread's variables. */
__attribute__((noinline)) void span_begin(struct span *span, enum routine routine,
                                          const void *caller, size_t bytes) {
    span->routine = routine;
    span->counters = NULL;
    span->caller = oriel_original_caller(caller);
    span->bytes = bytes;
    span->route = ORIEL_ROUTE_DIRECT;
    span->begin = span->end = 0;
    entered = span;
    if (!atomic_load_explicit(&recording, memory_order_acquire)) return;
    struct counters *counters = span->counters = my_counters();
    span->number = ++counters->calls_begun;
    span->site = site_of_call(&counters->sites, routine, span->caller, span);
    span->weight = weight_of(counters, span->site, bytes);
    if (span->weight) span->begin = clock_ticks();
}

void span_begin_unwrapped(struct span *span, enum routine routine, const struct oriel_call *call,
                          size_t bytes) {
    span_begin(span, routine, oriel_python_caller(call->site.caller), bytes);
    span->caller = call->site.caller; /* other tools do not know this one's Python frames */
}

static void note_route(struct span *span, const struct oriel_call *call) {
    if (call->kind == ORIEL_CALL_TRANSFER || call->kind == ORIEL_CALL_ATOMIC) {
        span->route = oriel_runtime.route_of(call);
        if (span->route == ORIEL_ROUTE_DIRECT) return;
    }
    /* Any one of these calls may block for long, which a sample would miss. */
    if (!span->weight) span->begin = clock_ticks();
    span->weight = 1;
}

void span_correct_site(struct oriel_site *site) {
    if (entered && site->caller) site->caller = entered->caller;
}

bool span_submit(struct oriel_call *call) {
    span_correct_site(&call->site);
    struct span *span = submitted = entered;
    entered = NULL;
    if (span && span->counters) note_route(span, call);
    return span;
}

static uint64_t end_of(const struct span *span) {
    return span->end || !span->weight ? span->end : clock_ticks();
}

/* A task may have come to another thread, which must leave the first one's counters alone. */
static struct site *site_at_end(struct counters *counters, const struct span *span) {
    return span->counters == counters ? span->site
                                      : site_with_key(&counters->sites, &span->site->key);
}

static bool is_interleaved(const struct counters *counters, const struct span *span) {
    return span->counters != counters || span->number != counters->calls_begun;
}

/* Scales a sampled call's time up to the calls that it stands for. A short call that took long met
 * an interrupt or a page fault, so its time is counted only once. */
static uint64_t estimate(uint64_t duration, uint32_t weight) {
    if (weight == 1) return duration;
    duration = ticks_between(clock_cost, duration);
    return duration < INTERRUPTED_TICKS ? duration * weight : duration;
}

static void trace_call(const struct counters *counters, const struct span *span, uint64_t duration,
                       int peer, size_t bytes) {
    struct event *event = events_claim();
    if (!event) return;
    *event = (struct event){
        .begin = span->begin,
        .duration = duration,
        .bytes = bytes,
        .peer = peer,
        .thread = counters->thread,
        .routine = (uint16_t)span->routine,
        .interleaved = is_interleaved(counters, span),
    };
}

static uint64_t time_call(struct counters *counters, const struct span *span, struct site *site,
                          uint64_t end) {
    uint64_t duration = ticks_between(span->begin, end), time = estimate(duration, span->weight);
    if (duration > site->counts.longest) site->counts.longest = duration;
    if (routines[span->routine].role == ROLE_SET_UP) regions_extend_start_up();
    if (!kind_communicates(routines[span->routine].kind)) return time;
    /* The calls of a thread's tasks overlap, and each moment counts once. */
    uint64_t begin = ticks_between(time, end);
    if (is_interleaved(counters, span) && begin < counters->communicated_until)
        begin = counters->communicated_until;
    counters->communicated_until = end;
    struct region_counters *in_region = counters_in(counters, site->key.region);
    in_region->communicating += ticks_between(begin, end);
    timeline_add(&in_region->timeline, begin, end);
    timeline_add(&counters->timeline, begin, end);
    return time;
}

/* Returns the time that the call stands for. */
static inline uint64_t count_call(struct counters *counters, const struct span *span,
                                  struct site *site, uint64_t end, int peer, size_t bytes) {
    int cell = peer == NO_PEER ? NO_TARGET : distances[peer] * ORIEL_ROUTES + (int)span->route;
    struct tally *tally = &site->counts.routes[cell];
    tally->calls++;
    tally->bytes += bytes;
    if (!span->weight) {
        site->counts.untimed++;
        return 0;
    }
    uint64_t time = time_call(counters, span, site, end);
    tally->time += time;
    trace_call(counters, span, ticks_between(span->begin, end), peer, bytes);
    return time;
}

static void count_repeat(struct site *site, uint64_t time) {
    site->counts.repeats++;
    site->counts.repeat_time += time;
}

/* Any call but a transfer ends a run of transfers. */
static void end_run(struct counters *counters, const struct site *site) {
    counters->run.after = site;
    counters->run.length = 0;
}

static int size_class(size_t bytes) {
    if (bytes <= 1) return (int)bytes;
    int size = 65 - __builtin_clzll(bytes - 1);
    return size < SIZE_CLASSES ? size : SIZE_CLASSES - 1;
}

static inline void count_message(struct counters *counters, const struct site *site, enum kind kind,
                                 int peer, size_t bytes) {
    struct volume message = {1, bytes};
    struct region_counters *in_region = counters_in(counters, site->key.region);
    add_volume(&in_region->peers[peer].kinds[kind], message);
    add_volume(&in_region->sizes.of[kind][size_class(bytes)], message);
}

__attribute__((noinline)) void span_end(const struct span *span) {
    entered = NULL;
    if (!span->counters) return;
    uint64_t end = end_of(span);
    struct counters *counters = my_counters();
    struct site *site = site_at_end(counters, span);
    uint64_t time = count_call(counters, span, site, end, NO_PEER, 0);
    const struct transfer_run *run = &counters->run;
    if (routines[span->routine].role == ROLE_QUIET && run->after == site && run->length == 1 &&
        run->last_kind == KIND_PUT)
        count_repeat(site, time);
    end_run(counters, site);
}

__attribute__((noinline)) void span_end_lock(const struct span *span, const void *lock) {
    span_end(span);
    if (span->counters)
        add_vote(&site_at_end(my_counters(), span)->counts.hottest,
                 (struct vote){(uintptr_t)lock, NO_PEER, 1});
}

/* Whether a round trip could have been under way together with the calls before it. One that reads
 * the same word again is a poll, and could not. */
static bool could_overlap(const struct transfer_run *run, enum role role, int pe,
                          const void *remote) {
    bool polls = remote == run->last_remote && pe == run->last_pe;
    if (role == ROLE_BLOCKING_GET) return run->length && !polls;
    return role == ROLE_BLOCKING_ADD || (role == ROLE_BLOCKING_FETCH && !polls);
}

__attribute__((noinline)) void span_end_transfer(const struct span *span, shmem_ctx_t ctx, int pe,
                                                 const void *remote) {
    bool was_submitted = entered != span;
    entered = NULL;
    if (!span->counters) return;
    uint64_t end = end_of(span);
    if (ctx != SHMEM_CTX_DEFAULT) {
        shmem_team_t team;
        pshmem_ctx_get_team(ctx, &team);
        if (team != SHMEM_TEAM_WORLD) pe = pshmem_team_translate_pe(team, pe, SHMEM_TEAM_WORLD);
    }
    if (pe < 0 || pe >= oriel_runtime.job->npes) pe = NO_PEER;
    /* Only the short path into a batch reaches another host without submitting its call. */
    struct span on_channel;
    if (!was_submitted && pe != NO_PEER && distances[pe] == TO_OTHER_HOST && span->bytes > 0) {
        on_channel = *span;
        on_channel.route = ORIEL_ROUTE_CHANNEL;
        span = &on_channel;
    }
    const struct routine_info *info = &routines[span->routine];
    struct counters *counters = my_counters();
    struct site *site = site_at_end(counters, span);
    if (pe != NO_PEER) count_message(counters, site, info->kind, pe, span->bytes);
    uint64_t time = count_call(counters, span, site, end, pe, span->bytes);

    struct transfer_run *run = &counters->run;
    if (info->kind == KIND_ATOMIC)
        add_vote(&site->counts.hottest, (struct vote){(uintptr_t)remote, pe, 1});
    /* Tasks overlap their round trips already. */
    if (span->route != ORIEL_ROUTE_DIRECT && could_overlap(run, info->role, pe, remote) &&
        !is_interleaved(counters, span))
        count_repeat(site, time);
    run->length++;
    run->last_kind = info->kind;
    run->last_pe = pe;
    run->last_remote = remote;
}

static int world_pe(const struct members *members, int rank) {
    if (members->set) return oriel_pe_set_member(members->set, rank);
    if (members->team == SHMEM_TEAM_WORLD) return rank;
    if (members->team == SHMEM_TEAM_INVALID) return members->start + (rank << members->log_stride);
    return pshmem_team_translate_pe(members->team, rank, SHMEM_TEAM_WORLD);
}

/* Counts what the call means, one message to each PE that needs this PE's data, and not the
 * messages of the algorithm that the library happens to pick. */
__attribute__((noinline)) void span_end_collective(const struct span *span, struct members members,
                                                   int flow, size_t bytes) {
    entered = NULL;
    if (!span->counters) return;
    uint64_t end = end_of(span);
    if (members.team != SHMEM_TEAM_INVALID) members.size = pshmem_team_n_pes(members.team);
    struct counters *counters = my_counters();
    struct site *site = site_at_end(counters, span);
    int me = oriel_runtime.job->pe;
    bool sending = flow == TO_ALL || (flow >= 0 && world_pe(&members, flow) == me);
    size_t sent = 0;
    for (int rank = 0; rank < members.size && (sending || flow == TO_LATER); rank++) {
        int peer = world_pe(&members, rank);
        if (peer == me) {
            sending = true;
        } else if (sending) {
            count_message(counters, site, KIND_COLLECTIVE, peer, bytes);
            sent += bytes;
        }
    }
    count_call(counters, span, site, end, NO_PEER, sent);
    end_run(counters, site);
}
