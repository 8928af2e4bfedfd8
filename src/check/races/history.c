#include "check/races/history.h"

#include "base/errors.h"
#include "base/hash.h"
#include "check/lines.h"
#include "collectives/host_memory.h"
#include "collectives/select.h"
#include "core/team.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    RECORDS = 1 << 15,
    SLOTS_FOR_EACH_PE = 1 << 15,
    MOST_SLOTS = 1 << 20,
    SITE_BYTES = 16 << 20,
    KNOWN_SITES = 1 << 17,
    SECTION_ALIGNMENT = 1 << 16,
    STATE_CACHE_BITS = 10,
};

/* A state is a header followed by its entries. */
union slot {
    struct {
        oriel_access_id next_record; /* when the state was made */
        uint32_t count;
    } header;
    struct oriel_shadow_entry entry;
};

struct shared_site {
    uintptr_t offset;
    uint64_t line_hash; /* 0 until it is needed */
    char names[];       /* the routine, then the module's path */
};

struct known_site {
    struct oriel_site site;
    uint32_t shared;
};

struct oriel_history *oriel_history;

static size_t mapped_bytes, record_bytes, cell_bytes[2];
static char *records, *sites, *cells;
static union slot *slots;
static uint32_t slot_count;
static struct oriel_shadow_entry *scratch;
static size_t longest_state;
static oriel_cell
    state_cache[1 << STATE_CACHE_BITS]; /* this PE's recent states, by a hash of their entries */
static struct known_site *known_sites;
static size_t known_site_count;
static _Thread_local bool locked_here;

static size_t section(size_t bytes) { return (bytes / SECTION_ALIGNMENT + 1) * SECTION_ALIGNMENT; }

static size_t all_cell_bytes(void) {
    return (size_t)oriel_job.npes * (cell_bytes[ORIEL_HEAP] + cell_bytes[ORIEL_GLOBALS]);
}

bool oriel_history_start(const struct oriel_call *call) {
    size_t pes = oriel_job.npes;
    uint64_t sizes[] = {oriel_segments[ORIEL_HEAP].size, oriel_segments[ORIEL_GLOBALS].size};
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MAX, sizes, 2);
    cell_bytes[ORIEL_HEAP] = section(sizes[0]);
    cell_bytes[ORIEL_GLOBALS] = section(sizes[1]);
    record_bytes = sizeof(struct oriel_access_record) + pes * sizeof(oriel_time);
    slot_count = 4 * SLOTS_FOR_EACH_PE;
    while (slot_count < pes * SLOTS_FOR_EACH_PE && slot_count < MOST_SLOTS) slot_count *= 2;

    size_t records_at = section(sizeof *oriel_history);
    size_t slots_at = records_at + section(RECORDS * record_bytes);
    size_t sites_at = slots_at + section(slot_count * sizeof *slots);
    size_t cells_at = sites_at + SITE_BYTES;
    mapped_bytes = cells_at + all_cell_bytes();
    char *memory = oriel_host_memory(call, oriel_host_group(), mapped_bytes);
    if (!memory) return false;

    oriel_history = (void *)memory;
    records = memory + records_at;
    slots = (void *)(memory + slots_at);
    sites = memory + sites_at;
    cells = memory + cells_at;
    longest_state = 4 * pes + 256;
    scratch = oriel_allocate(longest_state + 1, sizeof *scratch);
    known_sites = oriel_allocate(KNOWN_SITES, sizeof *known_sites);
    known_site_count = 0;
    memset(state_cache, 0, sizeof state_cache);
    if (oriel_job.pe == 0) {
        oriel_history->next_record = 1;
        oriel_history->next_state = ORIEL_FIRST_STATE;
        oriel_history->site_bytes = 2 * sizeof(struct shared_site); /* site 0 has empty names */
        oriel_history_reset();
    }
    oriel_group_sync(call, oriel_world_group());
    return true;
}

void oriel_history_stop(bool keep_mapped) {
    void *memory = oriel_history;
    oriel_history = NULL;
    free(scratch);
    free(known_sites);
    if (keep_mapped)
        (void)mmap(memory, mapped_bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
    else
        munmap(memory, mapped_bytes);
}

void oriel_history_lock(void) {
    locked_here = true;
    oriel_spin_lock(&oriel_history->lock);
}

void oriel_history_unlock(void) {
    oriel_spin_unlock(&oriel_history->lock);
    locked_here = false;
}

bool oriel_history_locked_here(void) { return locked_here; }

oriel_cell *oriel_cells(int pe, struct oriel_place place) {
    char *start = cells + (size_t)pe * (cell_bytes[ORIEL_HEAP] + cell_bytes[ORIEL_GLOBALS]);
    if (place.segment == ORIEL_GLOBALS) start += cell_bytes[ORIEL_HEAP];
    return (oriel_cell *)start + place.offset / sizeof(oriel_cell);
}

static struct oriel_access_record *record_at(oriel_access_id id) {
    return (void *)(records + (id - oriel_history->record_base) % RECORDS * record_bytes);
}

struct oriel_access_record *oriel_history_add(oriel_access_id *id) {
    *id = oriel_history->next_record++;
    if (*id - oriel_history->first_record >= RECORDS) oriel_history->first_record++;
    return memset(record_at(*id), 0, sizeof(struct oriel_access_record));
}

struct oriel_access_record *oriel_history_find(oriel_access_id id) {
    return id >= oriel_history->first_record ? record_at(id) : NULL;
}

static union slot *slot_at(oriel_cell index) {
    return &slots[(index - oriel_history->state_base) & (slot_count - 1)];
}

struct oriel_shadow_entry *oriel_state_read(oriel_cell state, size_t *count) {
    uint32_t stored = oriel_state_remembered(state) ? slot_at(state)->header.count : 0;
    *count = 0;
    for (uint32_t i = 1; i <= stored; i++) {
        const struct oriel_shadow_entry *entry = &slot_at(state + i)->entry;
        if (entry->record >= oriel_history->first_record) scratch[(*count)++] = *entry;
    }
    return scratch;
}

/* A state may be all that orders the records made before it, so they are forgotten with it. */
static void forget_oldest_state(void) {
    const union slot *oldest = slot_at(oriel_history->first_state);
    if (oriel_history->first_record < oldest->header.next_record)
        oriel_history->first_record = oldest->header.next_record;
    oriel_history->first_state += oldest->header.count + 1;
}

static bool same_entry(const struct oriel_shadow_entry *a, const struct oriel_shadow_entry *b) {
    return a->record == b->record && a->kind == b->kind && a->bytes == b->bytes &&
           a->at_target == b->at_target &&
           !memcmp(&a->observers, &b->observers, sizeof a->observers);
}

static bool holds_entries(oriel_cell state, const struct oriel_shadow_entry *entries,
                          size_t count) {
    if (!oriel_state_remembered(state) || slot_at(state)->header.count != count) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!same_entry(&slot_at(state + 1 + i)->entry, &entries[i])) return false;
    return true;
}

static oriel_cell *cache_entry(const struct oriel_shadow_entry *entries, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = oriel_hash_word(
            hash + entries[i].record * 256 + entries[i].bytes * 8 + entries[i].kind, 64);
    return &state_cache[hash >> (64 - STATE_CACHE_BITS)];
}

/* Equal states are shared, or a loop that alternates between two would never hit a cached
 * transition. */
oriel_cell oriel_state_add(const struct oriel_shadow_entry *entries, size_t count) {
    oriel_cell *cached = cache_entry(entries, count);
    if (holds_entries(*cached, entries, count)) return *cached;
    if (count > longest_state) {
        oriel_history->first_record = oriel_history->next_record;
        return 0;
    }
    if (oriel_history->next_state > ORIEL_BY_OWNER - slot_count) {
        oriel_zero_shared_pages(cells, all_cell_bytes());
        oriel_history->next_state = ORIEL_FIRST_STATE;
        oriel_history_reset();
    }
    oriel_cell state = oriel_history->next_state;
    while (state + count + 1 - oriel_history->first_state > slot_count) forget_oldest_state();
    slot_at(state)->header.next_record = oriel_history->next_record;
    slot_at(state)->header.count = count;
    for (uint32_t i = 0; i < count; i++) slot_at(state + 1 + i)->entry = entries[i];
    oriel_history->next_state += count + 1;
    return *cached = state;
}

void oriel_history_reset(void) {
    oriel_history->record_base = oriel_history->first_record = oriel_history->next_record;
    oriel_history->state_base = oriel_history->first_state = oriel_history->next_state;
}

static uint32_t store_site(struct oriel_site site) {
    struct oriel_code code = oriel_inspect_code(site.caller);
    size_t routine_bytes = strlen(site.routine) + 1, module_bytes = strlen(code.module) + 1;
    size_t unit = sizeof(struct shared_site);
    size_t bytes = ((routine_bytes + module_bytes) / unit + 2) * unit;
    uint32_t at = oriel_history->site_bytes;
    if (at + bytes > SITE_BYTES) return 0;
    oriel_history->site_bytes += bytes;
    struct shared_site *shared = (void *)(sites + at);
    shared->offset = code.offset;
    memcpy(shared->names, site.routine, routine_bytes);
    memcpy(shared->names + routine_bytes, code.module, module_bytes);
    return at;
}

uint32_t oriel_site_share(struct oriel_site site) {
    size_t at = (uintptr_t)site.caller % KNOWN_SITES;
    for (; known_sites[at].site.routine; at = (at + 1) % KNOWN_SITES) {
        const struct known_site *known = &known_sites[at];
        if (known->site.caller == site.caller && known->site.routine == site.routine)
            return known->shared;
    }
    if (known_site_count == KNOWN_SITES / 2) return 0;
    known_site_count++;
    known_sites[at] = (struct known_site){site, store_site(site)};
    return known_sites[at].shared;
}

const char *oriel_shared_site_routine(uint32_t site) {
    return ((const struct shared_site *)(sites + site))->names;
}

char *oriel_shared_site_line(uint32_t site) {
    const struct shared_site *shared = (const void *)(sites + site);
    const char *module = shared->names + strlen(shared->names) + 1;
    return oriel_line_of_code((struct oriel_code){module, shared->offset});
}

static uint64_t line_hash(uint32_t site) {
    struct shared_site *shared = (void *)(sites + site);
    if (!shared->line_hash) {
        char *line = oriel_shared_site_line(site);
        shared->line_hash = oriel_hash_bytes(0, line, strlen(line));
        free(line);
    }
    return shared->line_hash;
}

bool oriel_shared_sites_alike(uint32_t a, uint32_t b) {
    return a == b || line_hash(a) == line_hash(b);
}
