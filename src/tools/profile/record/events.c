#include "tools/profile/record/events.h"

#include "tools/profile/profile.h"
#include "tools/profile/record/clock.h"

/* At about 130 bytes an event, the default keeps trace.json under 70 MB. */
enum { DEFAULT_PE_EVENTS = 20000, DEFAULT_JOB_EVENTS = 500000 };

static struct event *events;
atomic_bool events_wanted;
static uint64_t limit;
static _Atomic uint64_t claimed;

void events_start(void) {
    const struct oriel_setting *wanted = &oriel_runtime.settings->profile_events;
    uint64_t share = DEFAULT_JOB_EVENTS / (uint64_t)oriel_runtime.job->npes;
    limit = wanted->given ? wanted->value : share < DEFAULT_PE_EVENTS ? share : DEFAULT_PE_EVENTS;
    events = oriel_allocate(limit, sizeof *events);
    events_wanted = limit > 0;
    /* Takes the page faults now, and not in the calls that are being timed. */
    for (uint64_t i = 0; i < limit && i < DEFAULT_PE_EVENTS; i++) events[i].peer = NO_PEER;
}

uint64_t events_limit(void) { return limit; }

struct event *events_claim(void) {
    uint64_t index = atomic_load_explicit(&claimed, memory_order_relaxed);
    if (index >= limit) return NULL;
    if (calls_overlap())
        index = atomic_fetch_add_explicit(&claimed, 1, memory_order_relaxed);
    else
        atomic_store_explicit(&claimed, index + 1, memory_order_relaxed);
    if (index + 1 >= limit) events_wanted = false;
    return index < limit ? &events[index] : NULL;
}

void events_export(struct pe_profile *profile, const struct time_scale *scale) {
    uint64_t calls = 0, count = claimed < limit ? claimed : limit;
    for (int routine = 0; routine < ROUTINES; routine++)
        calls += profile->head.counts.routines[routine].calls;
    profile->head.events = count;
    profile->head.dropped_events = calls > count ? calls - count : 0;
    profile->events = oriel_allocate(count, sizeof *events);
    for (uint64_t i = 0; i < count; i++) {
        struct event *event = &profile->events[i];
        *event = events[i];
        /* Rounding the two ends, not the length, keeps neighbours from overlapping. */
        uint64_t begin = ticks_between(scale->origin_ticks, event->begin);
        event->begin = scaled(scale, begin);
        event->duration = scaled(scale, begin + event->duration) - event->begin;
    }
}
