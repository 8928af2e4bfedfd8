#include "check/races/order.h"

#include "base/errors.h"
#include "check/races/modules.h"
#include "core/team.h"

#include <stdlib.h>

enum { PE_BITS = 16, RECENT = 256, CURSORS = 1024 };
#define MANY_OBSERVERS UINT64_MAX

/* A context's incomplete operations on one target, as a chain through `previous`. */
struct stream {
    oriel_access_id last, behind_fence;
    oriel_time fenced_at;
    bool listed;
};

struct context_state {
    struct context_state *next;
    const struct oriel_context *context;
    oriel_time fenced_at;
    int *busy_targets, busy_count;
    struct stream streams[];
};

/* How far this PE has marked another's stream as arrived. */
struct cursor {
    uintptr_t context;
    int pe, target;
    oriel_access_id through;
};

static oriel_time *clocks;
static bool published; /* others may come to know the present time */
static int pending;    /* streams that are listed, and locks that are held */
static struct context_state **states, *all_states;
static oriel_access_id recent[RECENT];
static struct cursor cursors[CURSORS];

static oriel_time tick(void) {
    published = false;
    oriel_modules_invalidate();
    return ++clocks[oriel_job.pe];
}

void oriel_order_start(void) {
    clocks = oriel_allocate(oriel_job.npes, sizeof *clocks);
    states = oriel_allocate(ORIEL_MAX_HANDLES + 1, sizeof(struct context_state *));
    memset(recent, 0, sizeof recent);
    memset(cursors, 0, sizeof cursors);
    pending = 0;
    tick();
}

void oriel_order_stop(void) {
    while (all_states) {
        struct context_state *state = all_states;
        all_states = state->next;
        free(state->busy_targets);
        free(state);
    }
    free(states);
    free(clocks);
}

void oriel_order_count_pending(int change) {
    int before = pending;
    pending += change;
    if (!before != !pending) oriel_history->pes_with_pending += pending ? 1 : -1;
}

/* A context's state passes to the next one that takes its place in the table of handles. */
static struct context_state *state_of(const struct oriel_context *context) {
    size_t index = context == &oriel_default_context ? ORIEL_MAX_HANDLES
                                                     : context->entry.handle % ORIEL_MAX_HANDLES;
    if (states[index]) return states[index];
    size_t pes = oriel_job.npes;
    struct context_state *state = oriel_allocate(1, sizeof *state + pes * sizeof(struct stream));
    state->busy_targets = oriel_allocate(pes, sizeof(int));
    state->context = context;
    state->next = all_states;
    return states[index] = all_states = state;
}

static void join_stream(const struct oriel_operation *operation, struct oriel_access_record *record,
                        oriel_access_id id) {
    struct context_state *state = state_of(operation->context);
    struct stream *stream = &state->streams[operation->target];
    if (stream->fenced_at != state->fenced_at) {
        stream->fenced_at = state->fenced_at;
        stream->behind_fence = stream->last;
    }
    record->fenced_at = stream->fenced_at;
    record->behind_fence = stream->behind_fence;
    record->shared_domain = operation->context->group->shared_domain;
    if (operation->complete) return;
    record->previous = stream->last;
    stream->last = id;
    if (stream->listed) return;
    stream->listed = true;
    state->busy_targets[state->busy_count++] = operation->target;
    oriel_order_count_pending(1);
}

oriel_access_id oriel_order_issue(const struct oriel_operation *operation) {
    /* A flag that is already on its way must not order a later read before its observer. */
    if (published && operation->complete && !operation->obeys_fence) tick();
    if (operation->obeys_fence && !published) {
        published = true;
        oriel_modules_invalidate();
    }
    oriel_time now = clocks[oriel_job.pe];
    uint32_t site = oriel_site_share(operation->site);
    uintptr_t context = (uintptr_t)operation->context;

    size_t hash = site / 8 + 2 * (operation->target + context / 64) + operation->complete;
    oriel_access_id *slot = &recent[hash % RECENT], id;
    const struct oriel_access_record *same = operation->alone ? NULL : oriel_history_find(*slot);
    if (same && same->issued == now && same->site == site && same->context == context &&
        same->target == operation->target && same->obeys_fence == operation->obeys_fence &&
        same->type == operation->type && (same->completed != 0) == operation->complete)
        return *slot;

    struct oriel_access_record *record = oriel_history_add(&id);
    record->issued = now;
    record->completed = operation->complete ? now : 0;
    record->context = context;
    record->site = site;
    record->pe = oriel_job.pe;
    record->target = operation->target;
    record->type = operation->type;
    record->obeys_fence = operation->obeys_fence;
    memcpy(record->clock, clocks, oriel_job.npes * sizeof *clocks);
    if (operation->context) join_stream(operation, record, id);
    if (!operation->alone) *slot = id;
    return id;
}

bool oriel_order_knows_of(const struct oriel_access_record *record) {
    return clocks[record->pe] >= record->issued;
}

static bool knows_epoch(uint64_t epoch) {
    return epoch && clocks[epoch % (1 << PE_BITS)] >= epoch >> PE_BITS;
}

static bool knows_observer(const struct oriel_observers *observers,
                           const struct oriel_access_record *record) {
    if (observers->epochs[0] == MANY_OBSERVERS) return oriel_order_knows_of(record);
    return knows_epoch(observers->epochs[0]) || knows_epoch(observers->epochs[1]);
}

static bool knows_complete(const struct oriel_access_record *record) {
    return record->completed && clocks[record->pe] >= record->completed;
}

bool oriel_order_before(const struct oriel_shadow_entry *entry,
                        const struct oriel_access_record *later) {
    const struct oriel_access_record *record = oriel_history_find(entry->record);
    if (!record) return true;
    if (entry->kind == ORIEL_ACCESS_LOCK_HOLD) return false;
    if (knows_complete(record) || knows_observer(&record->observers, record) ||
        knows_observer(&entry->observers, record))
        return true;
    if (later && later->obeys_fence && record->obeys_fence && entry->at_target &&
        later->pe == record->pe && later->context == record->context &&
        record->issued < later->fenced_at)
        return true;
    /* Synchronization that is not seen could order anything complete, but completes nothing. */
    return oriel_history->unseen &&
           (record->completed || record->observers.epochs[0] || entry->observers.epochs[0]);
}

/* Returns false if this PE knew already. */
static bool add_observer(struct oriel_observers *observers,
                         const struct oriel_access_record *record) {
    if (knows_observer(observers, record) || observers->epochs[0] == MANY_OBSERVERS) return false;
    if (published) tick();
    uint64_t epoch = clocks[oriel_job.pe] << PE_BITS | (uint64_t)oriel_job.pe;
    if (!observers->epochs[0])
        observers->epochs[0] = epoch;
    else if (!observers->epochs[1])
        observers->epochs[1] = epoch;
    else
        observers->epochs[0] = MANY_OBSERVERS;
    return true;
}

static void observe_fenced(const struct oriel_access_record *flag) {
    if (!flag->behind_fence) return;
    size_t hash = flag->context / 64 + (size_t)flag->pe * 67 + (size_t)flag->target;
    struct cursor *cursor = &cursors[hash % CURSORS];
    if (cursor->context != flag->context || cursor->pe != flag->pe ||
        cursor->target != flag->target)
        *cursor = (struct cursor){flag->context, flag->pe, flag->target, 0};
    struct oriel_access_record *record;
    for (oriel_access_id id = flag->behind_fence;
         id > cursor->through && (record = oriel_history_find(id)); id = record->previous)
        if (record->obeys_fence) add_observer(&record->observers, record);
    if (cursor->through < flag->behind_fence) cursor->through = flag->behind_fence;
}

void oriel_order_arrived(const struct oriel_access_record *record) {
    observe_fenced(record);
    for (; record; record = oriel_history_find(record->earlier_signal)) {
        struct oriel_access_record *payload = oriel_history_find(record->payload);
        if (!payload || !add_observer(&payload->observers, payload)) break;
    }
}

bool oriel_order_observe(struct oriel_shadow_entry *entry) {
    const struct oriel_access_record *record = oriel_history_find(entry->record);
    if (!record) return false;
    oriel_order_join(record->clock);
    oriel_order_arrived(record);
    return !knows_complete(record) && add_observer(&entry->observers, record);
}

void oriel_order_fence(const struct oriel_context *context) {
    struct context_state *state = state_of(context);
    if (state->busy_count) state->fenced_at = tick();
}

static void complete_stream(struct stream *stream, oriel_time now) {
    for (struct oriel_access_record *record = oriel_history_find(stream->last); record;
         record = oriel_history_find(record->previous))
        record->completed = now;
    *stream = (struct stream){0};
    oriel_order_count_pending(-1);
}

void oriel_order_quiet(const struct oriel_context *context, int pe) {
    struct context_state *state = state_of(context);
    if (!state->busy_count) return;
    oriel_time now = tick();
    int kept = 0;
    for (int i = 0; i < state->busy_count; i++) {
        int target = state->busy_targets[i];
        if (pe < 0 || pe == target)
            complete_stream(&state->streams[target], now);
        else
            state->busy_targets[kept++] = target;
    }
    state->busy_count = kept;
}

const struct oriel_context *oriel_order_busy_context(const struct oriel_team *team) {
    for (const struct context_state *state = all_states; state; state = state->next)
        if (state->busy_count && state->context->group == &team->group) return state->context;
    return NULL;
}

void oriel_order_publish(oriel_time *copy) {
    memcpy(copy, clocks, oriel_job.npes * sizeof *clocks);
    tick();
}

void oriel_order_join(const oriel_time *other) {
    bool learned = false;
    for (int pe = 0; pe < oriel_job.npes; pe++) {
        if (clocks[pe] >= other[pe]) continue;
        clocks[pe] = other[pe];
        learned = true;
    }
    if (learned) tick();
}
