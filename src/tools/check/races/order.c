#include "tools/check/races/order.h"

#include "base/hash.h"

#define MANY_OBSERVERS UINT64_MAX

static struct oriel_chain *chain_of(const struct oriel_history *history,
                                    const struct oriel_operation *operation) {
    return &history->chains[operation->pe * ORIEL_CHAINS + operation->context % ORIEL_CHAINS];
}

static void join_chain(const struct oriel_history *history, oriel_record_index index) {
    struct oriel_access_record *record = &history->records[index];
    const struct oriel_operation *operation = &record->operation;
    struct oriel_chain *chain = chain_of(history, operation);
    if (operation->obeys_fence && operation->fences && chain->last) {
        const struct oriel_access_record *last = &history->records[chain->last];
        bool same_side = last->operation.context == operation->context &&
                         last->operation.fences == operation->fences;
        record->behind_fence = same_side ? last->behind_fence : chain->last;
    }
    if (operation->complete) return;
    record->next_incomplete = chain->incomplete;
    chain->incomplete = index;
    if (!operation->obeys_fence) return;
    record->previous = chain->last;
    chain->last = index;
}

oriel_record_index oriel_order_issue(struct oriel_view view,
                                     const struct oriel_operation *operation) {
    struct oriel_history_header *header = view.history->header;
    uint64_t key = operation->stack + operation->kind +
                   operation->issued % ORIEL_LONGEST_CLOCK * 8 +
                   ((uint64_t)operation->context << 16) + ((uint64_t)operation->target << 32);
    oriel_record_index *recent = &header->recent_records[oriel_hash_word(key, ORIEL_RECENT_BITS)];
    const struct oriel_access_record *same = &view.history->records[*recent];
    if (!operation->alone && *recent < header->fresh_record && same->serial && !same->completed &&
        !memcmp(&same->operation, operation, sizeof *operation))
        return *recent;

    *recent =
        oriel_record_add(view.history, operation, oriel_is_read(operation) ? NULL : view.clock);
    if (operation->context) join_chain(view.history, *recent);
    return *recent;
}

static bool knows_observer(const struct oriel_clock *clock,
                           const struct oriel_observers *observers) {
    return observers->epochs[0] == MANY_OBSERVERS ||
           oriel_clock_knows(clock, observers->epochs[0]) ||
           oriel_clock_knows(clock, observers->epochs[1]);
}

static bool knows_complete(const struct oriel_clock *clock,
                           const struct oriel_access_record *record) {
    return record->operation.complete ||
           (record->completed && clock->times[record->operation.pe] >= record->completed);
}

bool oriel_order_record_before(struct oriel_view view, const struct oriel_access_record *record) {
    return oriel_clock_knows(view.clock, record->operation.issued) &&
           (knows_complete(view.clock, record) || knows_observer(view.clock, &record->by_signal) ||
            knows_observer(view.clock, &record->by_fence));
}

static bool is_fenced_before(const struct oriel_operation *earlier,
                             const struct oriel_operation *later) {
    return earlier->obeys_fence && earlier->at_target && later->obeys_fence && later->at_target &&
           earlier->pe == later->pe && earlier->context == later->context &&
           earlier->fences < later->fences;
}

bool oriel_order_before(struct oriel_view view, const struct oriel_shadow_entry *entry,
                        const struct oriel_operation *later) {
    const struct oriel_access_record *record = &view.history->records[entry->record];
    const struct oriel_operation *earlier = &record->operation;
    if (earlier->kind == ORIEL_ACCESS_LOCK_HOLD || !oriel_clock_knows(view.clock, earlier->issued))
        return false;
    return oriel_order_record_before(view, record) ||
           knows_observer(view.clock, &entry->observers) ||
           (later && is_fenced_before(earlier, later));
}

bool oriel_order_is_over(const struct oriel_history *history,
                         const struct oriel_shadow_entry *entry) {
    const struct oriel_access_record *record = &history->records[entry->record];
    return record->operation.kind != ORIEL_ACCESS_LOCK_HOLD &&
           (record->operation.complete || record->completed || record->by_signal.epochs[0] ||
            record->by_fence.epochs[0] || entry->observers.epochs[0]);
}

/* Returns false if the clock knew of one already. */
static bool add_observer(struct oriel_clock *clock, struct oriel_observers *observers) {
    if (knows_observer(clock, observers)) return false;
    if (clock->published) oriel_clock_tick(clock);
    if (!observers->epochs[0])
        observers->epochs[0] = oriel_clock_now(clock);
    else if (!observers->epochs[1])
        observers->epochs[1] = oriel_clock_now(clock);
    else
        observers->epochs[0] = MANY_OBSERVERS;
    return true;
}

void oriel_order_arrived(struct oriel_view view, const struct oriel_access_record *record) {
    struct oriel_access_record *records = view.history->records;
    for (oriel_record_index i = record->behind_fence; i; i = records[i].previous)
        if (is_fenced_before(&records[i].operation, &record->operation) &&
            !add_observer(view.clock, &records[i].by_fence))
            break;
    for (; record != records; record = &records[record->earlier_signal]) {
        struct oriel_access_record *payload =
            oriel_record_find(view.history, record->operation.payload);
        if (payload && !add_observer(view.clock, &payload->by_signal)) break;
    }
}

void oriel_order_mark_complete(struct oriel_view view, struct oriel_access_record *record) {
    add_observer(view.clock, &record->by_signal);
}

bool oriel_order_observe(struct oriel_view view, struct oriel_shadow_entry *entry) {
    const struct oriel_access_record *record = &view.history->records[entry->record];
    oriel_clock_acquire(view.clock, oriel_record_clock(view.history, record));
    oriel_order_arrived(view, record);
    return !knows_complete(view.clock, record) && add_observer(view.clock, &entry->observers);
}

bool oriel_order_quiet(struct oriel_view view, const struct oriel_operation *quiet,
                       oriel_time count) {
    bool all = true;
    for (oriel_record_index *link = &chain_of(view.history, quiet)->incomplete; *link;) {
        struct oriel_access_record *record = &view.history->records[*link];
        const struct oriel_operation *operation = &record->operation;
        bool meant = operation->context == quiet->context &&
                     (quiet->target < 0 || operation->target == quiet->target);
        if (meant && oriel_clock_knows(view.clock, operation->issued)) {
            record->completed = count;
            *link = record->next_incomplete;
            record->next_incomplete = 0;
        } else {
            all &= !meant;
            link = &record->next_incomplete;
        }
    }
    return all;
}
