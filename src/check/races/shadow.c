#include "check/races/shadow.h"

#include "check/races/explain.h"
#include "check/races/order.h"

enum { CELL = sizeof(oriel_cell), ALL_BYTES = (1 << CELL) - 1, TRANSITIONS = 512, RUN = 16 };
#define REPEATED UINT32_MAX

/* A change of state that has been checked once. Clocks only advance, so it stays free of races. */
struct transition {
    oriel_access_id record;
    oriel_cell from, to;
    unsigned key;
};

static struct transition transitions[TRANSITIONS];

void oriel_shadow_start(void) { memset(transitions, 0, sizeof transitions); }

static bool is_read(enum oriel_access_kind kind) {
    return kind == ORIEL_ACCESS_READ || kind == ORIEL_ACCESS_ATOMIC_READ;
}

static bool is_atomic(enum oriel_access_kind kind) {
    return kind == ORIEL_ACCESS_ATOMIC_READ || kind == ORIEL_ACCESS_ATOMIC_WRITE;
}

static bool is_lock(enum oriel_access_kind kind) {
    return kind == ORIEL_ACCESS_LOCK_HOLD || kind == ORIEL_ACCESS_LOCK_RELEASE;
}

struct side {
    const struct oriel_shadow_entry *entry;
    struct oriel_access_record *record;
};

static bool alike(struct side a, struct side b) {
    return a.record->type == b.record->type && a.record->shared_domain == b.record->shared_domain;
}

static bool conflict(struct side a, struct side b) {
    enum oriel_access_kind first = a.entry->kind, second = b.entry->kind;
    if (!(a.entry->bytes & b.entry->bytes) || (is_read(first) && is_read(second))) return false;
    if (is_atomic(first) && is_atomic(second)) return !alike(a, b);
    return !is_lock(first) || !is_lock(second);
}

/* Whether the old entry can be dropped: whatever races or synchronizes with it does so with the new
 * one too. */
static bool replaces(struct side old, struct side fresh, bool ordered) {
    enum oriel_access_kind kind = fresh.entry->kind;
    if (kind == ORIEL_ACCESS_WRITE) return true;
    if (kind == ORIEL_ACCESS_LOCK_RELEASE) return is_lock(old.entry->kind);
    if (kind != old.entry->kind || (is_atomic(kind) && !alike(old, fresh))) return false;
    bool same_pe = old.record->pe == fresh.record->pe;
    bool same_stream = same_pe && old.record->context == fresh.record->context;
    if (kind != ORIEL_ACCESS_ATOMIC_WRITE)
        return ordered || (same_stream && !fresh.record->completed);
    if (same_pe && old.record->completed && ordered) return true;
    if (!same_stream || (old.record->payload && !fresh.record->payload)) return false;
    if (old.record->payload) fresh.record->earlier_signal = old.entry->record;
    return true;
}

static bool repeats(struct side old, struct side fresh) {
    return old.entry->kind == ORIEL_ACCESS_WRITE && fresh.entry->kind == ORIEL_ACCESS_WRITE &&
           old.record->pe == fresh.record->pe &&
           oriel_shared_sites_alike(old.record->site, fresh.record->site);
}

static bool can_merge(const struct oriel_shadow_entry *a, const struct oriel_shadow_entry *b) {
    return a->record == b->record && a->kind == b->kind && a->at_target == b->at_target &&
           !a->observers.epochs[0];
}

/* A read tells nothing new if its PE has not synchronized since it last accessed the bytes. */
static bool already_read(struct side old, struct side fresh) {
    return fresh.entry->kind == ORIEL_ACCESS_READ && old.entry->kind <= ORIEL_ACCESS_WRITE &&
           old.record->pe == fresh.record->pe && fresh.record->completed &&
           old.record->issued == fresh.record->issued && old.record->completed &&
           !(fresh.entry->bytes & ~old.entry->bytes);
}

static oriel_cell check_transition(const struct oriel_shadow_access *access, oriel_cell state,
                                   unsigned bytes, size_t cell_offset) {
    struct oriel_shadow_entry added = {.record = access->record,
                                       .kind = access->kind,
                                       .bytes = bytes,
                                       .at_target = access->at_target};
    struct side fresh = {&added, oriel_history_find(access->record)};
    if (!fresh.record) return state;
    size_t count, kept = 0;
    unsigned merged = 0;
    struct oriel_shadow_entry *entries = oriel_state_read(state, &count);
    for (size_t i = 0; i < count; i++) {
        struct oriel_shadow_entry entry = entries[i];
        struct side old = {&entry, oriel_history_find(entry.record)};
        if (already_read(old, fresh)) return state;
        bool ordered = oriel_order_before(&entry, access->at_target ? fresh.record : NULL);
        if (!ordered && conflict(old, fresh)) {
            if (access->repeats == ORIEL_REPEATS_RACE || !repeats(old, fresh)) {
                size_t offset = cell_offset + __builtin_ctz(entry.bytes & bytes);
                oriel_explain_race(access->pe, (struct oriel_place){access->place.segment, offset},
                                   &entry, &added);
            }
            if (access->repeats == ORIEL_REPEATS_STOP) return REPEATED;
        }
        if (can_merge(&entry, &added)) {
            if (count == 1 && !(bytes & ~entry.bytes)) return state;
            merged |= entry.bytes;
            continue;
        }
        if (entry.bytes & bytes && replaces(old, fresh, ordered)) entry.bytes &= ~bytes;
        if (entry.bytes) entries[kept++] = entry;
    }
    added.bytes |= merged;
    entries[kept++] = added;
    return oriel_state_add(entries, kept);
}

static oriel_cell next_state(const struct oriel_shadow_access *access, oriel_cell state,
                             unsigned bytes, size_t cell_offset) {
    if (state == ORIEL_POISON) return state;
    state &= ~ORIEL_BY_OWNER;
    if (!oriel_state_remembered(state)) state = 0;
    unsigned key = bytes | access->kind << CELL | access->at_target << 8 | access->repeats << 9;
    struct transition *transition =
        &transitions[(state + access->record * 37 + key * 11) % TRANSITIONS];
    if (transition->record != access->record || transition->from != state ||
        transition->key != key || !oriel_state_remembered(transition->to)) {
        oriel_cell to = check_transition(access, state, bytes, cell_offset);
        *transition = (struct transition){access->record, state, to, key};
    }
    return access->by_owner && bytes == ALL_BYTES ? transition->to | ORIEL_BY_OWNER
                                                  : transition->to;
}

/* Changes the cells that start the range and hold `from`, and counts them. */
static size_t change_run(oriel_cell *cells, size_t count, oriel_cell from, oriel_cell to) {
    size_t done = 0;
    for (; done + RUN <= count; done += RUN) {
        oriel_cell differences = 0;
        for (size_t i = 0; i < RUN; i++) differences |= cells[done + i] ^ from;
        if (differences) break;
        for (size_t i = 0; i < RUN; i++) cells[done + i] = to;
    }
    while (done < count && cells[done] == from) cells[done++] = to;
    return done;
}

size_t oriel_shadow_check(const struct oriel_shadow_access *access) {
    size_t total = access->blocks * access->block_bytes;
    if (oriel_is_constant(access->place)) return total;
    oriel_cell *cells = oriel_cells(access->pe, (struct oriel_place){access->place.segment, 0});
    oriel_cell from = ORIEL_POISON, to = ORIEL_POISON; /* the last transition of a whole cell */
    for (size_t block = 0; block < access->blocks; block++) {
        size_t start = access->place.offset + block * access->stride;
        size_t end = start + access->block_bytes;
        for (size_t at = start; at < end;) {
            oriel_cell *cell = &cells[at / CELL], state = *cell;
            size_t skipped = at % CELL, done = block * access->block_bytes + at - start;
            if (skipped || end - at < CELL) {
                size_t length = end - at < CELL - skipped ? end - at : CELL - skipped;
                unsigned bytes = ((1U << length) - 1) << skipped;
                oriel_cell next = next_state(access, state, bytes, at - skipped);
                if (next == REPEATED) return done;
                /* Instrumented code changes the cell's other bytes without the lock. */
                if (__sync_bool_compare_and_swap(cell, state, next)) at += length;
                continue;
            }
            if (state != from) to = next_state(access, from = state, ALL_BYTES, at);
            if (to == REPEATED) return done;
            at += CELL * change_run(cell, (end - at) / CELL, from, to);
        }
    }
    return total;
}

static oriel_cell observed(oriel_cell state, unsigned bytes, int pe, struct oriel_place place,
                           size_t size, const struct oriel_site *waiter) {
    size_t count;
    bool changed = false;
    struct oriel_shadow_entry *entries = oriel_state_read(state & ~ORIEL_BY_OWNER, &count);
    for (struct oriel_shadow_entry *entry = entries; entry < entries + count; entry++) {
        if (!(entry->bytes & bytes) || is_read(entry->kind) ||
            entry->kind == ORIEL_ACCESS_LOCK_HOLD)
            continue;
        if (waiter && is_atomic(entry->kind) && !oriel_order_before(entry, NULL) &&
            oriel_type_size(oriel_history_find(entry->record)->type) != size)
            oriel_explain_wait_type(pe, place, entry, *waiter, size);
        changed |= oriel_order_observe(entry);
    }
    return changed ? oriel_state_add(entries, count) : state;
}

void oriel_shadow_observe(int pe, struct oriel_place place, size_t bytes,
                          const struct oriel_site *waiter) {
    if (oriel_is_constant(place)) return;
    oriel_cell *cells = oriel_cells(pe, place), from = 0, to = 0;
    unsigned mask = bytes < CELL ? ((1U << bytes) - 1) << place.offset % CELL : ALL_BYTES;
    for (size_t i = 0; i * CELL < bytes; i++) {
        if (cells[i] != from) to = observed(from = cells[i], mask, pe, place, bytes, waiter);
        if (to != from) cells[i] = to;
    }
}
