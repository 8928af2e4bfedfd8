#include "tools/check/races/history.h"

#include "base/errors.h"
#include "base/hash.h"
#include "core/team.h"
#include "tools/common/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    RECORDS = 1 << 20,
    STATE_PARTS = 1 << 22,
    CLOCK_WORDS = 1 << 23,
    FIRST_LIMIT_SHARE = 64,
    SCARCE_MEMORY_SHARE = 16,
    SECTION_ALIGNMENT = 1 << 16,
};

struct oriel_host_flags *oriel_host_flags;
struct oriel_history *oriel_histories;

static size_t mapped_bytes;
static uint64_t histories_made;
static const char *_Atomic routines[ORIEL_ROUTINES];

static size_t longest_state(void) { return 4 * (size_t)oriel_runtime.job->npes + 1024; }

static size_t section(size_t bytes) { return (bytes / SECTION_ALIGNMENT + 1) * SECTION_ALIGNMENT; }

static void *take(uintptr_t *next, size_t bytes) {
    void *start = (void *)*next;
    *next += section(bytes);
    return start;
}

/* Places a history at `*next`, and moves that past it. The pools get a `share`th of their size. */
static struct oriel_history lay_out(uintptr_t *next, const uint64_t segment_bytes[3], int share) {
    struct oriel_history history = {0};
    history.header = take(next, sizeof *history.header);
    history.records = take(next, RECORDS / share * sizeof *history.records);
    history.states = take(next, STATE_PARTS / share * sizeof *history.states);
    history.clock_words = take(next, CLOCK_WORDS / share * sizeof *history.clock_words);
    history.chains =
        take(next, (size_t)oriel_runtime.job->npes * ORIEL_CHAINS * sizeof *history.chains);
    history.scratch = take(next, (longest_state() + 1) * sizeof *history.scratch);
    history.forgotten = take(next, oriel_clock_capacity());
    history.mailboxes = take(next, ORIEL_MAILBOXES * oriel_clock_capacity());
    for (int id = 0; id < 3; id++) history.cells[id] = take(next, segment_bytes[id]);
    history.cell_pages = (*next - (uintptr_t)history.cells[0]) / ORIEL_CELL_PAGE;
    history.page_is_used = take(next, history.cell_pages);
    return history;
}

static struct oriel_pool empty_pool(uint32_t most, int share) {
    return (struct oriel_pool){.limit = most / FIRST_LIMIT_SHARE, .capacity = most / share};
}

static bool map_histories(const struct oriel_call *call, const uint64_t segment_bytes[3],
                          int share) {
    uintptr_t next = 0;
    lay_out(&next, segment_bytes, share);
    mapped_bytes = SECTION_ALIGNMENT + oriel_runtime.job->host_pes * next;
    void *memory = oriel_runtime.host_memory(call, oriel_runtime.host, mapped_bytes);
    if (!oriel_tool_all_agree(call, memory)) {
        if (memory) munmap(memory, mapped_bytes);
        return false;
    }
    oriel_histories = oriel_allocate(oriel_runtime.job->npes, sizeof *oriel_histories);
    next = (uintptr_t)memory + SECTION_ALIGNMENT;
    for (int rank = 0; rank < oriel_runtime.job->host_pes; rank++)
        oriel_histories[oriel_runtime.job->host_members[rank]] =
            lay_out(&next, segment_bytes, share);

    struct oriel_history_header *own = oriel_own_history()->header;
    own->records = empty_pool(RECORDS, share);
    own->states = empty_pool(STATE_PARTS, share);
    own->clock_words = empty_pool(CLOCK_WORDS, share);
    own->next_state = ORIEL_FIRST_STATE;
    own->seed = ++histories_made << 32;
    oriel_history_clear(oriel_own_history());
    oriel_host_flags = memory;
    return true;
}

bool oriel_histories_start(const struct oriel_call *call) {
    uint64_t bytes[] = {oriel_runtime.segments[ORIEL_HEAP].size,
                        oriel_runtime.segments[ORIEL_GLOBALS].size, ORIEL_PRIVATE_BYTES};
    oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MAX, bytes, 2);
    for (size_t i = 0; i < ORIEL_ROUTINES; i++) routines[i] = NULL;
    return map_histories(call, bytes, 1) || map_histories(call, bytes, SCARCE_MEMORY_SHARE);
}

void oriel_histories_stop(bool keep_mapped) {
    void *memory = oriel_host_flags;
    oriel_host_flags = NULL;
    free(oriel_histories);
    if (keep_mapped)
        (void)mmap(memory, mapped_bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
    else
        munmap(memory, mapped_bytes);
}

uint16_t oriel_routine_index(const char *routine) {
    size_t at = oriel_hash_word((uintptr_t)routine, 32) % ORIEL_ROUTINES;
    for (int probes = 0; routines[at] != routine && probes < ORIEL_ROUTINES; probes++) {
        const char *found = NULL;
        if (atomic_compare_exchange_strong(&routines[at], &found, routine))
            snprintf(oriel_own_history()->header->routines[at], ORIEL_ROUTINE_BYTES, "%s", routine);
        else if (found != routine)
            at = (at + 1) % ORIEL_ROUTINES;
    }
    return at;
}

void oriel_cells_use(const struct oriel_history *history, const oriel_cell *cells, size_t count) {
    size_t first = (cells - history->cells[0]) * sizeof *cells, end = first + count * sizeof *cells;
    for (size_t page = first / ORIEL_CELL_PAGE; page * ORIEL_CELL_PAGE < end; page++)
        if (!history->page_is_used[page]) history->page_is_used[page] = true;
}

void oriel_history_invalidate(const struct oriel_history *history, int slot) {
    struct oriel_cache_keys *keys = &history->header->keys[slot];
    uint64_t salt = __atomic_load_n(&keys->salt, __ATOMIC_RELAXED) + 2 * (uint64_t)slot;
    salt += history->header->seed;
    uint64_t fresh = slot * ORIEL_SLOT_UNIT + history->header->next_state;
    __atomic_store_n(&keys->salt, oriel_random(&salt) | 1, __ATOMIC_RELAXED);
    __atomic_store_n(&keys->fresh, fresh << 32 | fresh, __ATOMIC_RELAXED);
}

bool oriel_history_is_full(const struct oriel_history *history) {
    const struct oriel_history_header *header = history->header;
    return header->records.used >= header->records.limit ||
           header->states.used >= header->states.limit ||
           header->clock_words.used >= header->clock_words.limit ||
           header->next_state >= ORIEL_STATES - 2 * STATE_PARTS || header->overflowed;
}

oriel_record_index oriel_record_add(const struct oriel_history *history,
                                    const struct oriel_operation *operation,
                                    const struct oriel_clock *clock) {
    struct oriel_history_header *header = history->header;
    oriel_record_index index = header->free_record ? header->free_record : header->fresh_record++;
    struct oriel_access_record *record = &history->records[index];
    if (header->free_record) header->free_record = record->previous;
    header->records.used++;
    if (!++header->serial) header->serial++;
    *record = (struct oriel_access_record){.operation = *operation, .serial = header->serial};
    if (!clock) return index;
    record->clock = header->clock_words.used;
    header->clock_words.used += oriel_clock_bytes(clock->length) / sizeof(uint64_t);
    oriel_clock_copy(oriel_record_clock(history, record), clock);
    return index;
}

struct oriel_access_record *oriel_record_find(const struct oriel_history *history,
                                              oriel_record_id id) {
    oriel_record_index index = (oriel_record_index)id;
    bool found =
        id && index < history->header->fresh_record && oriel_record_id_of(history, index) == id;
    return found ? &history->records[index] : NULL;
}

static union oriel_state_part *parts_of(const struct oriel_history *history, oriel_cell state) {
    return &history->states[state - history->header->first_state];
}

struct oriel_shadow_entry *oriel_state_read(const struct oriel_history *history, oriel_cell state,
                                            size_t *count) {
    *count = state ? parts_of(history, state)->header.count : 0;
    if (state)
        memcpy(history->scratch, parts_of(history, state) + 1, *count * sizeof *history->scratch);
    return history->scratch;
}

/* Equal states share one number. Otherwise a loop that alternates between two states would keep
 * making new ones, and never use a cached transition. */
oriel_cell oriel_state_add(const struct oriel_history *history,
                           const struct oriel_shadow_entry *entries, size_t count) {
    struct oriel_history_header *header = history->header;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = oriel_hash_word(hash + (uint64_t)entries[i].record * 16 + entries[i].bytes, 64);
    oriel_cell *recent = &header->recent_states[hash >> (64 - ORIEL_STATE_CACHE_BITS)];
    if (oriel_state_in(history, *recent) && parts_of(history, *recent)->header.count == count &&
        !memcmp(parts_of(history, *recent) + 1, entries, count * sizeof *entries))
        return *recent;

    if (count >= longest_state()) header->overflowed = true;
    oriel_cell state = header->next_state;
    union oriel_state_part *parts = parts_of(history, state);
    parts->header.count = count;
    parts->header.moved_to = 0;
    memcpy(parts + 1, entries, count * sizeof *entries);
    header->states.used += count + 1;
    atomic_store_explicit(&header->next_state, state + count + 1, memory_order_relaxed);
    return *recent = state;
}

struct oriel_clock *oriel_mailbox(const struct oriel_history *history, int sender) {
    return (void *)(history->mailboxes + sender % ORIEL_MAILBOXES * oriel_clock_capacity());
}

void oriel_history_renumber(const struct oriel_history *history, oriel_cell first, uint32_t used) {
    history->header->first_state = first;
    history->header->next_state = first + used;
    history->header->states.used = used;
    for (int slot = ORIEL_MAIN_SLOT; slot < ORIEL_MOST_SLOTS && history->header->keys[slot].salt;
         slot++)
        oriel_history_invalidate(history, slot);
}

void oriel_history_clear(const struct oriel_history *history) {
    struct oriel_history_header *header = history->header;
    header->records.used = header->clock_words.used = header->fresh_record = 1;
    header->free_record = 0;
    atomic_store_explicit(&header->last_overwrite.stack, 0, memory_order_relaxed);
    memset(history->chains, 0,
           (size_t)oriel_runtime.job->npes * ORIEL_CHAINS * sizeof *history->chains);
    oriel_history_renumber(history, header->next_state, 0);
}
