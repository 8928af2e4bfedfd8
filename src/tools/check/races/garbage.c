#include "tools/check/races/garbage.h"

#include "base/errors.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

enum { CELLS_A_PAGE = ORIEL_CELL_PAGE / sizeof(oriel_cell) };

/* The states that are still in use, under their new numbers. */
struct survivors {
    union oriel_state_part *parts;
    oriel_cell first;
    uint32_t used;
};

static oriel_cell move_state(const struct oriel_history *history, struct survivors *survivors,
                             oriel_cell state) {
    if (!state) return 0;
    union oriel_state_part *parts = &history->states[state - history->header->first_state];
    if (parts->header.moved_to) return parts->header.moved_to;
    uint32_t count = parts->header.count;
    for (uint32_t i = 1; i <= count; i++) history->records[parts[i].entry.record].live = true;
    memcpy(survivors->parts + survivors->used, parts, (count + 1) * sizeof *parts);
    parts->header.moved_to = survivors->first + survivors->used;
    survivors->used += count + 1;
    return parts->header.moved_to;
}

/* Instrumented code takes no lock, so it may store a state's old number while this renumbers them.
 * Such a cell then counts as never accessed. */
static void move_page(const struct oriel_history *history, struct survivors *survivors,
                      oriel_cell *cells) {
    oriel_cell from = 0, to = 0;
    for (oriel_cell *cell = cells; cell < cells + CELLS_A_PAGE; cell++) {
        oriel_cell value = __atomic_load_n(cell, __ATOMIC_RELAXED);
        if (value < ORIEL_FIRST_STATE) continue;
        if (value != from)
            to = move_state(history, survivors, oriel_state_in(history, from = value));
        __atomic_store_n(cell, to, __ATOMIC_RELAXED);
    }
}

/* Returns the number of pages that it has looked at. */
static size_t move_states(const struct oriel_history *history) {
    struct oriel_history_header *header = history->header;
    bool wraps = header->next_state > ORIEL_STATES / 2;
    struct survivors survivors = {
        .parts = oriel_allocate_raw((header->states.used + 1) * sizeof *history->states),
        .first = wraps ? ORIEL_FIRST_STATE : header->next_state};
    size_t pages = 0;
    for (size_t page = 0; page < history->cell_pages; page++) {
        if (!history->page_is_used[page]) continue;
        move_page(history, &survivors, history->cells[0] + page * CELLS_A_PAGE);
        pages++;
    }
    memcpy(history->states, survivors.parts, survivors.used * sizeof *survivors.parts);
    free(survivors.parts);
    oriel_history_renumber(history, survivors.first, survivors.used);
    memset(header->recent_states, 0, sizeof header->recent_states);
    memset(header->transitions, 0, sizeof header->transitions);
    return pages;
}

/* A signal that a later one has replaced is kept for as long as the record of its data is. */
static void keep_earlier_signals(const struct oriel_history *history) {
    struct oriel_access_record *records = history->records;
    for (oriel_record_index i = 1; i < history->header->fresh_record; i++) {
        const struct oriel_access_record *payload =
            records[i].serial ? oriel_record_find(history, records[i].operation.payload) : NULL;
        if (payload && payload->live) records[i].live = true;
    }
}

static oriel_record_index *link_of(struct oriel_access_record *record, size_t offset) {
    return (oriel_record_index *)((char *)record + offset);
}

/* Moves `*link` past dead records, along their links at `offset`, which it shortens too. */
static void skip_dead(struct oriel_access_record *records, oriel_record_index *link,
                      size_t offset) {
    oriel_record_index end = *link;
    while (end && !records[end].live) end = *link_of(&records[end], offset);
    while (*link != end) {
        oriel_record_index *next = link_of(&records[*link], offset);
        *link = end;
        link = next;
    }
}

static void unlink_dead(const struct oriel_history *history) {
    const size_t previous = offsetof(struct oriel_access_record, previous),
                 incomplete = offsetof(struct oriel_access_record, next_incomplete),
                 earlier_signal = offsetof(struct oriel_access_record, earlier_signal);
    struct oriel_access_record *records = history->records;
    for (size_t i = 0; i < (size_t)oriel_runtime.job->npes * ORIEL_CHAINS; i++) {
        skip_dead(records, &history->chains[i].last, previous);
        skip_dead(records, &history->chains[i].incomplete, incomplete);
    }
    for (oriel_record_index i = 1; i < history->header->fresh_record; i++) {
        if (!records[i].live) continue;
        skip_dead(records, &records[i].previous, previous);
        skip_dead(records, &records[i].behind_fence, previous);
        skip_dead(records, &records[i].next_incomplete, incomplete);
        skip_dead(records, &records[i].earlier_signal, earlier_signal);
    }
}

static void sweep_records(const struct oriel_history *history) {
    struct oriel_history_header *header = history->header;
    uint64_t *words = oriel_allocate_raw(header->clock_words.used * sizeof *words);
    uint32_t used_words = 1;
    header->free_record = 0;
    header->records.used = 1;
    for (oriel_record_index i = header->fresh_record - 1; i > 0; i--) {
        struct oriel_access_record *record = &history->records[i];
        if (!record->live) {
            record->serial = 0;
            record->previous = header->free_record;
            header->free_record = i;
            continue;
        }
        record->live = false;
        header->records.used++;
        if (!record->clock) continue;
        const struct oriel_clock *clock = oriel_record_clock(history, record);
        oriel_clock_copy((struct oriel_clock *)(words + used_words), clock);
        record->clock = used_words;
        used_words += oriel_clock_bytes(clock->length) / sizeof *words;
    }
    memcpy(history->clock_words + 1, words + 1, (used_words - 1) * sizeof *words);
    header->clock_words.used = used_words;
    free(words);
}

/* Sets the limit for the next collection, so that the work between two is in proportion to their
 * cost. Returns false if the pool is too small for that. */
static bool set_limit(struct oriel_pool *pool, size_t pages) {
    enum { PAGES_FOR_WHOLE_POOL = 1 << 17, SPARE_SHARE = 16 };
    size_t most = pool->capacity - pool->capacity / SPARE_SHARE;
    size_t wanted = 2 * (size_t)pool->used + pages * most / PAGES_FOR_WHOLE_POOL;
    if (pool->limit < wanted) pool->limit = wanted < most ? wanted : most;
    return pool->used < pool->capacity / 4 * 3;
}

/* A forgotten write may have been a flag that orders accesses in other histories. So the clocks of
 * all forgotten writes are kept as one, which each later observer joins. */
static void forget_all(const struct oriel_history *history) {
    struct oriel_history_header *header = history->header;
    for (oriel_record_index i = 1; i < header->fresh_record; i++)
        if (history->records[i].serial && history->records[i].clock)
            oriel_clock_join(history->forgotten, oriel_record_clock(history, &history->records[i]));
    oriel_history_clear(history);
    header->overflowed = false;
    header->lost = true;
}

void oriel_collect_garbage(const struct oriel_history *history) {
    struct oriel_history_header *header = history->header;
    size_t pages = move_states(history);
    keep_earlier_signals(history);
    unlink_dead(history);
    sweep_records(history);
    bool has_room = set_limit(&header->records, pages);
    has_room &= set_limit(&header->states, pages);
    has_room &= set_limit(&header->clock_words, pages);
    if (!has_room || header->overflowed) forget_all(history);
}
