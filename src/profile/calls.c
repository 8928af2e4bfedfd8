#include "profile/calls.h"

#include "profile/clock.h"
#include "profile/counters.h"
#include "profile/events.h"
#include "profile/profile.h"

atomic_bool recording;
static _Thread_local struct span *entered __attribute__((tls_model("initial-exec")));
static _Thread_local struct span *submitted __attribute__((tls_model("initial-exec")));

const void *span_take_caller(void) {
    submitted = entered;
    entered = NULL;
    return submitted ? submitted->caller : NULL;
}

struct span *span_take_submitted(void) {
    struct span *span = submitted;
    submitted = NULL;
    return span;
}

/* Inlined, it would let the compiler keep a thread's address across a task's move. */
__attribute__((noinline)) void span_begin(struct span *span, enum routine routine,
                                          const void *caller) {
    *span = (struct span){.routine = routine, .caller = caller};
    entered = span;
    if (!atomic_load_explicit(&recording, memory_order_acquire)) return;
    span->counters = my_counters();
    span->number = ++span->counters->calls_begun;
    span->begin = clock_ticks();
}

static uint64_t end_of(const struct span *span) { return span->end ? span->end : clock_ticks(); }

static void count_call(struct counters *counters, const struct span *span, uint64_t end, int peer,
                       size_t bytes) {
    uint64_t duration = ticks_between(span->begin, end);
    struct routine_count *count = &counters->counts.routines[span->routine];
    count->calls++;
    count->bytes += bytes;
    count->time += duration;
    if (duration > count->longest) count->longest = duration;

    struct event *event = events_claim();
    if (!event) return;
    *event = (struct event){
        .begin = span->begin,
        .duration = duration,
        .bytes = bytes,
        .peer = peer,
        .thread = counters->thread,
        .routine = (uint16_t)span->routine,
        .interleaved = span->counters != counters || span->number != counters->calls_begun,
    };
}

static int size_class(size_t bytes) {
    if (bytes <= 1) return (int)bytes;
    int size = 65 - __builtin_clzll(bytes - 1);
    return size < SIZE_CLASSES ? size : SIZE_CLASSES - 1;
}

static void count_message(struct counters *counters, enum kind kind, int peer, size_t bytes) {
    if (peer < 0 || peer >= core->job->npes) return;
    struct volume message = {1, bytes};
    add_volume(&counters->peers[peer].kinds[kind], message);
    add_volume(&counters->counts.sizes[kind][size_class(bytes)], message);
}

__attribute__((noinline)) void span_end(const struct span *span) {
    entered = NULL;
    if (span->counters) count_call(my_counters(), span, end_of(span), NO_PEER, 0);
}

__attribute__((noinline)) void span_end_transfer(const struct span *span, shmem_ctx_t ctx, int pe,
                                                 size_t bytes) {
    entered = NULL;
    if (!span->counters) return;
    uint64_t end = end_of(span);
    if (ctx != SHMEM_CTX_DEFAULT) {
        shmem_team_t team;
        pshmem_ctx_get_team(ctx, &team);
        if (team != SHMEM_TEAM_WORLD) pe = pshmem_team_translate_pe(team, pe, SHMEM_TEAM_WORLD);
    }
    struct counters *counters = my_counters();
    count_message(counters, routines[span->routine].kind, pe, bytes);
    count_call(counters, span, end, pe, bytes);
}

static int world_pe(const struct members *members, int rank) {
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
    int me = core->job->pe;
    bool sending = flow == TO_ALL || (flow >= 0 && world_pe(&members, flow) == me);
    size_t sent = 0;
    for (int rank = 0; rank < members.size && (sending || flow == TO_LATER); rank++) {
        int peer = world_pe(&members, rank);
        if (peer == me) {
            sending = true;
        } else if (sending) {
            count_message(counters, KIND_COLLECTIVE, peer, bytes);
            sent += bytes;
        }
    }
    count_call(counters, span, end, NO_PEER, sent);
}
