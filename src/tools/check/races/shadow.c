#include "tools/check/races/shadow.h"

#include "tools/check/races/garbage.h"
#include "tools/common/runtime.h"

enum { CELL = sizeof(oriel_cell), ALL_BYTES = (1 << CELL) - 1, RUN = 16 };

/* In place of a state: there is a suspect, or the history is full. */
#define STOP UINT32_MAX

struct check {
    struct oriel_view view;
    struct oriel_shadow_access *access;
    oriel_record_index record;
};

static bool alike(const struct oriel_operation *a, const struct oriel_operation *b) {
    return a->type == b->type && a->shared_domain == b->shared_domain;
}

static bool conflict(const struct oriel_operation *a, const struct oriel_operation *b) {
    if (oriel_is_read(a) && oriel_is_read(b)) return false;
    if (!oriel_is_atomic(a) || !oriel_is_atomic(b))
        return !oriel_is_lock_use(a) || !oriel_is_lock_use(b);
    if (a->by_cpu != b->by_cpu) return !oriel_host_flags->pointers_taken;
    return !alike(a, b);
}

/* Whether the old entry can be dropped. It can if any later access that races or synchronizes with
 * it would do so with the new entry too. */
static bool replaces(const struct check *check, oriel_record_index index, bool ordered) {
    struct oriel_access_record *records = check->view.history->records;
    const struct oriel_operation *old = &records[index].operation;
    const struct oriel_operation *fresh = &check->access->operation;
    if (fresh->kind == ORIEL_ACCESS_WRITE) return true;
    if (fresh->kind == ORIEL_ACCESS_LOCK_RELEASE) return oriel_is_lock_use(old);
    if (fresh->kind != old->kind || (oriel_is_atomic(fresh) && !alike(old, fresh))) return false;
    bool same_stream = old->pe == fresh->pe && old->context == fresh->context &&
                       oriel_clock_knows(check->view.clock, old->issued);
    if (fresh->kind != ORIEL_ACCESS_ATOMIC_WRITE)
        return ordered || (same_stream && !fresh->complete);
    if (old->pe == fresh->pe && ordered && (old->complete || records[index].completed)) return true;
    if (!same_stream || (old->payload && !fresh->payload)) return false;
    if (old->payload) records[check->record].earlier_signal = index;
    return true;
}

/* A read tells nothing new if the reader has not synchronized since it last accessed the bytes. */
static bool already_read(const struct oriel_operation *old, const struct oriel_operation *fresh) {
    return fresh->kind == ORIEL_ACCESS_READ && old->kind <= ORIEL_ACCESS_WRITE && fresh->complete &&
           old->complete && old->issued == fresh->issued && old->by_cpu <= fresh->by_cpu;
}

/* Returns false if the access is to pass over this conflict. */
static bool suspect(struct oriel_view view, struct oriel_shadow_access *access,
                    const struct oriel_shadow_entry *entry, size_t offset) {
    const struct oriel_access_record *record = &view.history->records[entry->record];
    const struct oriel_operation *old = &record->operation, *fresh = &access->operation;
    bool unseen = view.clock->unseen && oriel_order_is_over(view.history, entry);
    bool own_writes =
        old->pe == fresh->pe && old->kind == ORIEL_ACCESS_WRITE && fresh->kind == old->kind;
    if (access->passes & (ORIEL_PASS_ALL | (unseen ? ORIEL_PASS_UNSEEN : 0) |
                          (own_writes ? ORIEL_PASS_OWN_WRITES : 0)))
        return false;
    access->suspect =
        (struct oriel_suspect){.operation = *old,
                               .prelude = record->prelude,
                               .record = oriel_record_id_of(view.history, entry->record),
                               .offset = offset,
                               .completed = old->complete || record->completed,
                               .known = oriel_clock_knows(view.clock, old->issued),
                               .unseen = unseen};
    return true;
}

/* Whether the viewer has learned anything of a PE since it issued the write. */
static bool has_heard_from(struct oriel_view view, int pe,
                           const struct oriel_access_record *write) {
    const struct oriel_clock *then = oriel_record_clock(view.history, write);
    size_t pes = oriel_runtime.job->npes;
    for (size_t i = ORIEL_MAIN_SLOT * pes + pe; i < view.clock->length; i += pes)
        if (view.clock->times[i] > oriel_clock_at(then, i)) return true;
    return false;
}

static void note_overwrite(const struct check *check, const struct oriel_access_record *old,
                           size_t offset) {
    const struct oriel_operation *put = &check->access->operation;
    struct oriel_overwrite *last = &check->view.history->header->last_overwrite;
    if (!put->at_target || put->stack != old->operation.stack ||
        has_heard_from(check->view, put->target, old))
        return;
    last->place = (struct oriel_place){check->access->place.segment, offset};
    last->pe = put->pe;
    atomic_store_explicit(&last->stack, put->stack, memory_order_relaxed);
}

static void note_prelude(const struct check *check, const struct oriel_shadow_entry *entries,
                         size_t count, unsigned bytes, size_t cell_offset) {
    struct oriel_access_record *records = check->view.history->records;
    struct oriel_prelude *prelude = &records[check->record].prelude;
    const struct oriel_operation *write = &check->access->operation;
    for (const struct oriel_shadow_entry *entry = entries; entry < entries + count; entry++) {
        const struct oriel_operation *old = &records[entry->record].operation;
        if (!(entry->bytes & bytes) || (old->issued ^ write->issued) % ORIEL_LONGEST_CLOCK)
            continue;
        if (oriel_is_read(old) && old->milestone == write->milestone) prelude->read = old->stack;
        if (old->kind != ORIEL_ACCESS_WRITE || (old->issued == write->issued && !old->alone))
            continue;
        prelude->wrote = true;
        note_overwrite(check, &records[entry->record], cell_offset);
    }
}

static oriel_cell check_transition(const struct check *check, oriel_cell state, unsigned bytes,
                                   size_t cell_offset) {
    const struct oriel_history *history = check->view.history;
    const struct oriel_operation *fresh = &check->access->operation;
    if (oriel_history_is_full(history)) return STOP;
    struct oriel_shadow_entry added = {.record = check->record, .bytes = bytes};
    size_t count, kept = 0;
    struct oriel_shadow_entry *entries = oriel_state_read(history, state, &count);
    if (fresh->kind == ORIEL_ACCESS_WRITE) note_prelude(check, entries, count, bytes, cell_offset);
    for (size_t i = 0; i < count; i++) {
        struct oriel_shadow_entry entry = entries[i];
        const struct oriel_operation *old = &history->records[entry.record].operation;
        unsigned shared = entry.bytes & bytes;
        if (shared == bytes && already_read(old, fresh)) return state;
        bool ordered = shared && oriel_order_before(check->view, &entry, fresh);
        if (shared && !ordered && conflict(old, fresh) &&
            suspect(check->view, check->access, &entry, cell_offset + __builtin_ctz(shared)))
            return STOP;
        if (entry.record == check->record && !entry.observers.epochs[0]) {
            if (count == 1 && shared == bytes) return state;
            added.bytes |= entry.bytes;
            continue;
        }
        if (shared && replaces(check, entry.record, ordered)) entry.bytes &= ~bytes;
        if (entry.bytes) entries[kept++] = entry;
    }
    entries[kept++] = added;
    return oriel_state_add(history, entries, kept);
}

static oriel_cell next_cell(const struct check *check, oriel_cell cell, unsigned bytes,
                            size_t cell_offset) {
    if (cell == ORIEL_POISON) return cell;
    const struct oriel_history *history = check->view.history;
    oriel_cell state = oriel_state_in(history, cell);
    unsigned key = bytes | check->access->passes << CELL;
    struct oriel_transition *transition =
        &history->header->transitions[(state + check->record * 37 + key * 11) % ORIEL_TRANSITIONS];
    if (transition->record != check->record || transition->from != state ||
        transition->key != key || !oriel_state_in(history, transition->to)) {
        oriel_cell to = check_transition(check, state, bytes, cell_offset);
        if (to == STOP) return STOP;
        *transition = (struct oriel_transition){check->record, state, to, key};
    }
    const struct oriel_operation *operation = &check->access->operation;
    bool by_owner =
        operation->by_cpu && operation->target == operation->pe && !oriel_is_atomic(operation);
    if (!by_owner || bytes != ALL_BYTES) return transition->to;
    return transition->to |
           (oriel_cell)(check->view.clock->own / oriel_runtime.job->npes) * ORIEL_SLOT_UNIT;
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

/* Returns how far it came. */
static size_t check_range(const struct check *check, size_t at, size_t end) {
    oriel_cell *cells = check->view.history->cells[check->access->place.segment];
    oriel_cells_use(check->view.history, cells + at / CELL, (end - 1) / CELL - at / CELL + 1);
    oriel_cell from = ORIEL_POISON, to = ORIEL_POISON; /* the last transition of a whole cell */
    while (at < end) {
        oriel_cell *cell = &cells[at / CELL], value = *cell;
        size_t skipped = at % CELL;
        if (skipped || end - at < CELL) {
            size_t length = end - at < CELL - skipped ? end - at : CELL - skipped;
            oriel_cell next =
                next_cell(check, value, ((1U << length) - 1) << skipped, at - skipped);
            if (next == STOP) break;
            /* Instrumented code changes the cell's other bytes without the lock. */
            if (__sync_bool_compare_and_swap(cell, value, next)) at += length;
            continue;
        }
        if (value != from) to = next_cell(check, from = value, ALL_BYTES, at);
        if (to == STOP) break;
        at += CELL * change_run(cell, (end - at) / CELL, from, to);
    }
    return at;
}

/* A check that is resumed keeps its record, since the cells that it has already changed point to
 * that. */
static oriel_record_index find_record(struct oriel_view view, struct oriel_shadow_access *access) {
    if (oriel_history_is_full(view.history)) oriel_collect_garbage(view.history);
    if (!oriel_record_find(view.history, access->record))
        access->record =
            oriel_record_id_of(view.history, oriel_order_issue(view, &access->operation));
    return (oriel_record_index)access->record;
}

void oriel_shadow_check(struct oriel_view view, struct oriel_shadow_access *access) {
    struct check check = {view, access, find_record(view, access)};
    size_t block = 0, skipped = 0;
    if (access->done) {
        block = access->done / access->block_bytes;
        skipped = access->done % access->block_bytes;
    }
    while (block < access->blocks) {
        size_t start = access->place.offset + block * access->stride;
        skipped = check_range(&check, start + skipped, start + access->block_bytes) - start;
        access->done = block * access->block_bytes + skipped;
        if (access->suspect.record) {
            access->suspect.accessors_prelude = view.history->records[check.record].prelude;
            return;
        }
        if (skipped < access->block_bytes) {
            check.record = find_record(view, access);
        } else {
            block++;
            skipped = 0;
        }
    }
    const struct oriel_operation *operation = &access->operation;
    if (operation->complete && operation->obeys_fence && oriel_is_atomic(operation) &&
        !operation->by_cpu)
        oriel_order_arrived(view, &view.history->records[check.record]);
}

static oriel_cell observed(struct oriel_view view, struct oriel_shadow_access *access,
                           oriel_cell cell, unsigned bytes) {
    size_t count;
    bool changed = false;
    struct oriel_shadow_entry *entries =
        oriel_state_read(view.history, oriel_state_in(view.history, cell), &count);
    for (struct oriel_shadow_entry *entry = entries; entry < entries + count; entry++) {
        const struct oriel_operation *write = &view.history->records[entry->record].operation;
        if (!(entry->bytes & bytes) || oriel_is_read(write) ||
            write->kind == ORIEL_ACCESS_LOCK_HOLD)
            continue;
        if (access->operation.type && oriel_is_atomic(write) && !write->by_cpu &&
            oriel_type_size(write->type) != access->block_bytes &&
            !oriel_order_before(view, entry, NULL))
            suspect(view, access, entry, access->place.offset);
        changed |= oriel_order_observe(view, entry);
    }
    return changed ? oriel_state_add(view.history, entries, count) : cell;
}

void oriel_shadow_observe(struct oriel_view view, struct oriel_shadow_access *access) {
    if (oriel_history_is_full(view.history)) oriel_collect_garbage(view.history);
    oriel_clock_acquire(view.clock, view.history->forgotten);
    size_t bytes = access->block_bytes;
    oriel_cell *cells = oriel_cells(view.history, access->place), from = 0, to = 0;
    unsigned mask = bytes < CELL ? ((1U << bytes) - 1) << access->place.offset % CELL : ALL_BYTES;
    for (size_t i = 0; i * CELL < bytes; i++) {
        if (cells[i] != from) to = observed(view, access, from = cells[i], mask);
        if (to != from) cells[i] = to;
    }
}

size_t oriel_shadow_writes(const struct oriel_history *history, struct oriel_place place,
                           struct oriel_flag_write *writes, size_t room) {
    size_t count, found = 0;
    const struct oriel_shadow_entry *entries =
        oriel_state_read(history, oriel_state_in(history, *oriel_cells(history, place)), &count);
    while (count-- && found < room) {
        const struct oriel_access_record *record = &history->records[entries[count].record];
        const struct oriel_operation *write = &record->operation;
        if (oriel_is_read(write) || !(entries[count].bytes >> place.offset % CELL & 1)) continue;
        writes[found++] =
            (struct oriel_flag_write){write->stack, record->serial, write->milestone, write->pe};
    }
    return found;
}

oriel_stack_id oriel_shadow_find_read(const struct oriel_history *history, struct oriel_place place,
                                      int pe, uint32_t milestone) {
    size_t count;
    const struct oriel_shadow_entry *entries =
        oriel_state_read(history, oriel_state_in(history, *oriel_cells(history, place)), &count);
    while (count--) {
        const struct oriel_operation *read = &history->records[entries[count].record].operation;
        if (read->kind == ORIEL_ACCESS_READ && read->pe == pe && read->milestone >= milestone)
            return read->stack;
    }
    return 0;
}
