#include "check/races/local.h"

#include "check/objects.h"
#include "check/races/buffers.h"
#include "check/races/explain.h"
#include "check/races/order.h"
#include "check/races/races.h"

enum { MOST_WATCHES = 256 };

static struct oriel_watch *watches[MOST_WATCHES];
static size_t watch_count;
static pthread_mutex_t watches_mutex = PTHREAD_MUTEX_INITIALIZER;
static bool watching, mates_covered;

static bool within(const void *address, const char *base, size_t size, size_t *offset) {
    *offset = (uintptr_t)address - (uintptr_t)base;
    return *offset < size;
}

/* Finds whose symmetric memory the address is in: this PE's, or a mate's by way of shmem_ptr. */
static bool locate(const void *address, int *pe, struct oriel_place *place) {
    for (place->segment = ORIEL_HEAP; place->segment <= ORIEL_GLOBALS; place->segment++) {
        const struct oriel_segment *segment = &oriel_segments[place->segment];
        *pe = oriel_job.pe;
        if (within(address, segment->base, segment->size, &place->offset)) return true;
        if (!mates_covered || !segment->reach) continue;
        for (*pe = 0; *pe < oriel_job.npes; ++*pe)
            if (segment->reach[*pe] &&
                within(address, segment->reach[*pe], segment->size, &place->offset))
                return true;
    }
    return false;
}

static size_t extent(const struct oriel_touch *touch) {
    return (touch->blocks - 1) * touch->stride + touch->block_bytes;
}

void oriel_local_touch(struct oriel_touch touch, const void *address) {
    if (!touch.blocks || !touch.block_bytes) return;
    if (!locate(address, &touch.pe, &touch.place)) {
        for (size_t i = 0; i < touch.blocks; i++)
            oriel_buffers_touch(&touch, (const char *)address + i * touch.stride,
                                touch.block_bytes);
    } else if (extent(&touch) <= oriel_segments[touch.place.segment].size - touch.place.offset) {
        oriel_shadow_touch(&touch);
    }
}

bool oriel_local_matters(const void *address, size_t bytes, enum oriel_use use) {
    int pe;
    struct oriel_place place;
    return locate(address, &pe, &place) || oriel_buffers_in_use(address, bytes, use);
}

static void record_access(struct oriel_access_note *note, struct oriel_site site) {
    enum oriel_use use = note->writes ? ORIEL_USE_WRITE : ORIEL_USE_READ;
    struct oriel_operation operation = {.site = site, .target = oriel_job.pe, .complete = true};
    struct oriel_place place;
    bool symmetric = locate(note->address, &operation.target, &place);
    if (!symmetric && !oriel_buffers_in_use(note->address, note->bytes, use)) return;
    if (symmetric && place.segment == ORIEL_HEAP)
        oriel_objects_check(site, "the access", place, note->bytes);
    /* C11 atomics on memory that another PE can reach may be a barrier or a lock of their own. */
    if (symmetric && note->atomic && oriel_history->pointers_taken) {
        oriel_races_unseen_sync();
        return;
    }
    /* A store through shmem_ptr may be a flag, which the default context's fences order. */
    if (symmetric && operation.target != oriel_job.pe && note->writes) {
        operation.context = &oriel_default_context;
        operation.obeys_fence = true;
    }
    struct oriel_touch touch = {.record = oriel_order_issue(&operation),
                                .use = use,
                                .at_target = operation.obeys_fence,
                                .by_owner = operation.target == oriel_job.pe,
                                .block_bytes = note->bytes,
                                .blocks = 1};
    const oriel_cell *cells = symmetric ? oriel_cells(operation.target, place) : NULL;
    size_t cell_count = note->bytes == 2 * sizeof *cells ? 2 : 1;
    if (cells) memcpy(note->before, cells, cell_count * sizeof *cells);
    oriel_local_touch(touch, note->address);
    if (cells) memcpy(note->after, cells, cell_count * sizeof *cells);
    note->salt = cells ? watches[0]->salt : 0;
}

static void notice(struct oriel_access_note *note) {
    /* A signal handler may have interrupted the checker. */
    if (!watching || oriel_history_locked_here()) return;
    const char *routine = note->writes ? oriel_store_name : oriel_load_name;
    oriel_history_lock();
    record_access(note, (struct oriel_site){note->routine ? note->routine : routine, note->caller});
    oriel_history_unlock();
}

static oriel_cell *cells_of(const void *address) {
    int pe;
    struct oriel_place place;
    return watching && locate(address, &pe, &place) ? oriel_cells(pe, place) : NULL;
}

static void set_span(struct oriel_span *span, const void *start, size_t bytes) {
    __atomic_store_n(&span->start, (uintptr_t)start, __ATOMIC_RELAXED);
    __atomic_store_n(&span->bytes, bytes, __ATOMIC_RELEASE);
}

static void cover_mates(struct oriel_watch *watch) {
    const char *lowest = NULL, *highest = NULL;
    for (int id = ORIEL_HEAP; id <= ORIEL_GLOBALS; id++) {
        const struct oriel_segment *segment = &oriel_segments[id];
        for (int pe = 0; segment->reach && pe < oriel_job.npes; pe++) {
            const char *base = segment->reach[pe];
            if (!base) continue;
            if (!lowest || base < lowest) lowest = base;
            if (base + segment->size > highest) highest = base + segment->size;
        }
    }
    set_span(&watch->mates, lowest, highest - lowest);
    watch->elsewhere = true;
}

static void configure(struct oriel_watch *watch) {
    watch->notice = notice;
    watch->cells_of = cells_of;
    for (int id = ORIEL_HEAP; id <= ORIEL_GLOBALS; id++) {
        const struct oriel_segment *segment = &oriel_segments[id];
        if (watching) watch->cells[id] = oriel_cells(oriel_job.pe, (struct oriel_place){id, 0});
        set_span(&watch->segments[id], segment->base, watching ? segment->size : 0);
    }
    if (watching && mates_covered) cover_mates(watch);
    if (!watching) watch->mates.bytes = watch->buffers.bytes = 0;
}

static void configure_all(void) {
    pthread_mutex_lock(&watches_mutex);
    for (size_t i = 0; i < watch_count; i++) configure(watches[i]);
    pthread_mutex_unlock(&watches_mutex);
}

void oriel_watch_enrol(struct oriel_watch *watch, bool present) {
    pthread_mutex_lock(&watches_mutex);
    for (size_t i = 0; i < watch_count; i++)
        if (watches[i] == watch) watches[i] = watches[--watch_count];
    if (present && watch_count < MOST_WATCHES) {
        watch->salt = watch_count ? watches[0]->salt : 1;
        watch->fresh = UINT32_MAX;
        configure(watches[watch_count++] = watch);
    }
    pthread_mutex_unlock(&watches_mutex);
}

bool oriel_watches_exist(void) { return watch_count; }

void oriel_watches_expire(void) {
    static uint64_t sequence;
    if (!watch_count) return;
    sequence = sequence * 6364136223846793005U + 1442695040888963407U;
    for (size_t i = 0; i < watch_count; i++) {
        watches[i]->salt = (sequence ^ sequence >> 32) | 1;
        watches[i]->fresh = oriel_history->next_state | ORIEL_BY_OWNER;
    }
}

void oriel_watches_cover_buffers(const void *start, size_t bytes) {
    for (size_t i = 0; i < watch_count; i++) {
        set_span(&watches[i]->buffers, start, bytes);
        watches[i]->elsewhere = bytes || mates_covered;
    }
}

/* A forked child is no PE. Its copy of the watches may not be private yet, so they stay. */
static void stop_in_child(void) { watching = false; }

static void watch_forks(void) { pthread_atfork(NULL, NULL, stop_in_child); }

void oriel_local_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    watching = true;
    configure_all();
}

void oriel_local_stop(void) {
    watching = mates_covered = false;
    configure_all();
}

void oriel_local_cover_mates(void) {
    if (mates_covered) return;
    mates_covered = true;
    configure_all();
}
