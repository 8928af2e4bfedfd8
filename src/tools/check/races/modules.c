#include "tools/check/races/modules.h"

#include "tools/check/races/actors.h"
#include "tools/common/runtime.h"

enum { MOST_MODULES = 256 };

struct oriel_modules oriel_modules;

static struct oriel_module *modules[MOST_MODULES];
static size_t count;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void set_span(struct oriel_span *span, const void *start, size_t bytes) {
    __atomic_store_n(&span->start, (uintptr_t)start, __ATOMIC_RELAXED);
    __atomic_store_n(&span->bytes, bytes, __ATOMIC_RELEASE);
}

static void cover_mates(struct oriel_module *module) {
    const char *lowest = NULL, *highest = NULL;
    for (int id = ORIEL_HEAP; id <= ORIEL_GLOBALS; id++) {
        const struct oriel_segment *segment = &oriel_runtime.segments[id];
        for (int pe = 0; segment->reach && pe < oriel_runtime.job->npes; pe++) {
            const char *base = segment->reach[pe];
            if (!base) continue;
            if (!lowest || base < lowest) lowest = base;
            if (base + segment->size > highest) highest = base + segment->size;
        }
    }
    set_span(&module->mates, lowest, highest - lowest);
}

static void set_elsewhere(struct oriel_module *module) {
    module->elsewhere =
        module->buffers.bytes || module->mates.bytes || oriel_modules.hooks.shared_stack.bytes;
}

static void configure(struct oriel_module *module) {
    bool enabled = oriel_modules.enabled;
    for (int id = ORIEL_HEAP; id <= ORIEL_GLOBALS; id++) {
        const struct oriel_segment *segment = &oriel_runtime.segments[id];
        if (enabled) module->cells[id] = oriel_own_history()->cells[id];
        set_span(&module->segments[id], segment->base, enabled ? segment->size : 0);
    }
    if (enabled && oriel_modules.cover_mates) cover_mates(module);
    if (!enabled) module->mates.bytes = module->buffers.bytes = 0;
    set_elsewhere(module);
}

static void configure_all(void) {
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++) configure(modules[i]);
    pthread_mutex_unlock(&mutex);
}

#ifdef ORIEL_HAVE_THREAD_POINTER
static void locate_keys(struct oriel_module *module) {
    module->keys_offset = (char *)&oriel_running_keys - oriel_thread_pointer();
}
#else
static const struct oriel_cache_keys *running_keys(void) { return oriel_running_keys; }

static void locate_keys(struct oriel_module *module) { module->running_keys = running_keys; }
#endif

void oriel_module_register(struct oriel_module *module, bool present) {
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++)
        if (modules[i] == module) modules[i] = modules[--count];
    locate_keys(module);
    module->check = oriel_modules.check;
    module->hooks = &oriel_modules.hooks;
    if (present && count == MOST_MODULES) oriel_modules.overflowed = true;
    if (present && count < MOST_MODULES) configure(modules[count++] = module);
    pthread_mutex_unlock(&mutex);
}

bool oriel_modules_exist(void) { return count; }

static size_t count_only_linked(void) {
    size_t only_linked = 0;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++) only_linked += modules[i]->only_linked;
    pthread_mutex_unlock(&mutex);
    return only_linked;
}

bool oriel_modules_are_instrumented(void) { return count_only_linked() < count; }

bool oriel_some_module_is_only_linked(void) { return count_only_linked(); }

const struct oriel_thread_hooks *oriel_modules_thread_hooks(void) {
    return oriel_modules.enabled && oriel_modules_are_instrumented() ? &oriel_modules.hooks : NULL;
}

void oriel_modules_cover_buffers(const void *start, size_t bytes) {
    if (!count) return;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++) {
        set_span(&modules[i]->buffers, start, bytes);
        set_elsewhere(modules[i]);
    }
    pthread_mutex_unlock(&mutex);
}

void oriel_modules_cover_stack(const void *start, size_t bytes) {
    pthread_mutex_lock(&mutex);
    set_span(&oriel_modules.hooks.shared_stack, start, bytes);
    for (size_t i = 0; i < count; i++) set_elsewhere(modules[i]);
    pthread_mutex_unlock(&mutex);
}

void oriel_modules_cover_shared_buffer(bool is_destination, const void *start, size_t bytes) {
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++)
        if (modules[i]->shared_buffers[is_destination].start != (uintptr_t)start ||
            modules[i]->shared_buffers[is_destination].bytes != bytes)
            set_span(&modules[i]->shared_buffers[is_destination], start, bytes);
    pthread_mutex_unlock(&mutex);
}

/* A forked child is no PE. It leaves the modules alone, which lie in globals that it may share. */
static void stop_in_child(void) {
    oriel_modules.enabled = false;
    oriel_actors_abandon();
}

static void handle_forks(void) { pthread_atfork(NULL, NULL, stop_in_child); }

void oriel_modules_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, handle_forks);
    oriel_modules.enabled = true;
    configure_all();
}

void oriel_modules_stop(void) {
    oriel_modules.enabled = oriel_modules.cover_mates = false;
    oriel_modules.hooks.shared_stack.bytes = 0;
    configure_all();
}

void oriel_modules_cover_mates(void) {
    if (!atomic_exchange(&oriel_modules.cover_mates, true)) configure_all();
}
