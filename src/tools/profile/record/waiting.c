#include "tools/profile/record/waiting.h"

#include "tools/profile/profile.h"
#include "tools/profile/record/calls.h"
#include "tools/profile/record/clock.h"
#include "tools/profile/record/regions.h"
#include "tools/profile/record/timeline.h"

#include <pthread.h>

/* Polls that follow each other this closely are a loop that does nothing else. */
enum { POLL_GAP_TICKS = 600 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uint64_t waited[MAX_REGIONS][WAITING_KINDS];
static struct timeline timeline, region_timelines[MAX_REGIONS];
static enum kind latest_kind;
static unsigned waiters;
static uint64_t waiting_since, counted_until, last_poll_end;

void waiting_start(void) { timeline.origin = origin_ticks; }

static void count(enum kind kind, uint64_t begin, uint64_t end) {
    if (begin < counted_until) begin = counted_until;
    if (end <= begin) return;
    counted_until = end;
    int region = current_region;
    waited[region][kind - FIRST_WAITING_KIND] += end - begin;
    if (!region_timelines[region].origin) region_timelines[region].origin = region_origin(region);
    timeline_add(&region_timelines[region], begin, end);
    timeline_add(&timeline, begin, end);
}

/* Unless a task made the call, its wait is as long as its wrapper's span, so one reading of the
 * clock serves for both. */
static struct span *same_span(const struct oriel_call *call) {
    struct span *span = span_take_submitted();
    return !call->task && span && span->begin ? span : NULL;
}

static uint64_t perform(struct oriel_call *call, struct span *span) {
    oriel_runtime.call_continue(call);
    uint64_t end = clock_ticks();
    if (span) span->end = end;
    return end;
}

static void time_wait(struct oriel_call *call, enum kind kind) {
    struct span *span = same_span(call);
    uint64_t begin = span ? span->begin : clock_ticks();
    bool locking = calls_overlap();
    if (locking) pthread_mutex_lock(&mutex);
    if (!waiters++) waiting_since = begin;
    latest_kind = kind;
    if (locking) pthread_mutex_unlock(&mutex);

    uint64_t end = perform(call, span);

    if (locking) pthread_mutex_lock(&mutex);
    count(kind, waiting_since, end);
    waiters--;
    if (locking) pthread_mutex_unlock(&mutex);
}

static void time_poll(struct oriel_call *call, enum kind kind) {
    struct span *span = same_span(call);
    uint64_t begin = span ? span->begin : clock_ticks();
    uint64_t end = perform(call, span);
    /* If another thread holds the mutex, it is already counting this moment as waiting. */
    if (pthread_mutex_trylock(&mutex)) return;
    bool spinning = ticks_between(last_poll_end, begin) < POLL_GAP_TICKS;
    if (!waiters) count(kind, spinning ? last_poll_end : begin, end);
    last_poll_end = end;
    pthread_mutex_unlock(&mutex);
}

void waiting_time_call(struct oriel_call *call) {
    switch (call->kind) {
    case ORIEL_CALL_CONDITION:
        if (((struct oriel_condition *)call)->mode == ORIEL_BLOCKING)
            time_wait(call, KIND_CONDITION);
        else
            time_poll(call, KIND_CONDITION);
        break;
    case ORIEL_CALL_LOCK: {
        enum oriel_lock_op op = ((struct oriel_lock_call *)call)->op;
        if (op == ORIEL_LOCK_SET) time_wait(call, KIND_LOCK);
        if (op == ORIEL_LOCK_TEST) time_poll(call, KIND_LOCK);
        if (op == ORIEL_LOCK_CLEAR) oriel_runtime.call_continue(call);
        break;
    }
    case ORIEL_CALL_COLLECTIVE: {
        enum oriel_collective_op op = ((struct oriel_collective *)call)->op;
        time_wait(call, op == ORIEL_SYNC || op == ORIEL_BARRIER ? KIND_BARRIER : KIND_COLLECTIVE);
        break;
    }
    case ORIEL_CALL_MESSAGE:
        if (oriel_is_message_barrier(call))
            time_wait(call, KIND_BARRIER);
        else
            oriel_runtime.call_continue(call);
        break;
    case ORIEL_CALL_HEAP:
    case ORIEL_CALL_TEAM:
    case ORIEL_CALL_FINALIZE: time_wait(call, KIND_BARRIER); break;
    default: oriel_runtime.call_continue(call);
    }
}

void waiting_export(struct pe_profile *profile, const struct time_scale *scale, uint64_t end) {
    struct pe_profile_head *head = &profile->head;
    pthread_mutex_lock(&mutex);
    if (waiters) count(latest_kind, waiting_since, end);
    for (int region = 0; region < head->region_count; region++) {
        for (int i = 0; i < WAITING_KINDS; i++)
            head->regions[region].split.waiting[i] = scaled(scale, waited[region][i]);
        timeline_export(region_timelines[region], region_last_tick(region), scale,
                        profile->details[region].slices.waiting);
    }
    head->slices.length = timeline_export(timeline, scale->end_ticks, scale, head->slices.waiting);
    pthread_mutex_unlock(&mutex);
}
