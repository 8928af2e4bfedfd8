#include "check/races/modules.h"

#include "base/hash.h"
#include "check/races/history.h"

enum { MOST_MODULES = 256 };

struct oriel_modules oriel_modules = {.salt = 1};

static struct oriel_module *modules[MOST_MODULES];
static size_t count;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void (*check_access)(struct oriel_memory_access *access);
static oriel_cell *(*find_cells)(const void *address);

static void set_span(struct oriel_span *span, const void *start, size_t bytes) {
    __atomic_store_n(&span->start, (uintptr_t)start, __ATOMIC_RELAXED);
    __atomic_store_n(&span->bytes, bytes, __ATOMIC_RELEASE);
}

static void cover_mates(struct oriel_module *module) {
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
    set_span(&module->mates, lowest, highest - lowest);
    module->elsewhere = true;
}

static void configure(struct oriel_module *module) {
    bool enabled = oriel_modules.enabled;
    module->check = check_access;
    module->cells_of = find_cells;
    for (int id = ORIEL_HEAP; id <= ORIEL_GLOBALS; id++) {
        const struct oriel_segment *segment = &oriel_segments[id];
        if (enabled) module->cells[id] = oriel_cells(oriel_job.pe, (struct oriel_place){id, 0});
        set_span(&module->segments[id], segment->base, enabled ? segment->size : 0);
    }
    if (enabled && oriel_modules.cover_mates) cover_mates(module);
    if (!enabled) module->mates.bytes = module->buffers.bytes = 0;
}

static void configure_all(void) {
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++) configure(modules[i]);
    pthread_mutex_unlock(&mutex);
}

void oriel_module_register(struct oriel_module *module, bool present) {
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++)
        if (modules[i] == module) modules[i] = modules[--count];
    if (present && count < MOST_MODULES) {
        module->salt = oriel_modules.salt;
        module->fresh = UINT32_MAX;
        configure(modules[count++] = module);
    }
    pthread_mutex_unlock(&mutex);
}

bool oriel_modules_exist(void) { return count; }

void oriel_modules_invalidate(void) {
    static uint64_t random_state;
    if (!count) return;
    oriel_modules.salt = oriel_random(&random_state) | 1;
    for (size_t i = 0; i < count; i++) {
        modules[i]->salt = oriel_modules.salt;
        modules[i]->fresh = oriel_history->next_state | ORIEL_BY_OWNER;
    }
}

void oriel_modules_cover_buffers(const void *start, size_t bytes) {
    for (size_t i = 0; i < count; i++) {
        set_span(&modules[i]->buffers, start, bytes);
        modules[i]->elsewhere = bytes || oriel_modules.cover_mates;
    }
}

/* A forked child is no PE. It leaves the modules alone, which lie in globals that it may share. */
static void stop_in_child(void) { oriel_modules.enabled = false; }

static void handle_forks(void) { pthread_atfork(NULL, NULL, stop_in_child); }

void oriel_modules_start(void (*check)(struct oriel_memory_access *access),
                         oriel_cell *(*cells_of)(const void *address)) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, handle_forks);
    check_access = check;
    find_cells = cells_of;
    oriel_modules.enabled = true;
    configure_all();
}

void oriel_modules_stop(void) {
    oriel_modules.enabled = oriel_modules.cover_mates = false;
    configure_all();
}

void oriel_modules_cover_mates(void) {
    if (oriel_modules.cover_mates) return;
    oriel_modules.cover_mates = true;
    configure_all();
}
