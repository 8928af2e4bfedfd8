/* Tables of the objects that users hold handles to. A handle is an index and a generation, so a
 * stale or made-up one is recognized without following a pointer. Look-ups take no lock. */
#ifndef ORIEL_BASE_HANDLES_H
#define ORIEL_BASE_HANDLES_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ORIEL_CHUNK_ENTRIES = 256,
    ORIEL_CHUNKS = 4096,
    ORIEL_MAX_HANDLES = ORIEL_CHUNKS * ORIEL_CHUNK_ENTRIES,
};

/* The first member of each object. Its alignment keeps threads' objects on their own cache lines.
 */
struct oriel_entry {
    _Alignas(64) _Atomic uintptr_t handle; /* 0 while free */
    uintptr_t last_handle;
    struct oriel_entry *next_free;
};

struct oriel_handles {
    char *_Atomic chunks[ORIEL_CHUNKS];
    pthread_mutex_t mutex;
    struct oriel_entry *free;
    size_t used;
};

/* A zeroed object with a fresh handle, or NULL when the table is full. Fresh handles are at least
 * ORIEL_MAX_HANDLES, which leaves the small numbers to the predefined ones. */
void *oriel_handles_acquire(struct oriel_handles *table, size_t object_size);
void oriel_handles_release(struct oriel_handles *table, struct oriel_entry *entry);

/* The next live object at or after *index, which it moves past that object; NULL at the end. The
 * caller keeps other threads from acquiring and releasing meanwhile. */
void *oriel_handles_next(struct oriel_handles *table, size_t object_size, size_t *index);

static inline void *oriel_handles_find(struct oriel_handles *table, size_t object_size,
                                       uintptr_t handle) {
    char *chunk = atomic_load_explicit(&table->chunks[handle / ORIEL_CHUNK_ENTRIES % ORIEL_CHUNKS],
                                       memory_order_acquire);
    if (!chunk || !handle) return NULL;
    struct oriel_entry *entry = (void *)(chunk + handle % ORIEL_CHUNK_ENTRIES * object_size);
    return atomic_load_explicit(&entry->handle, memory_order_relaxed) == handle ? entry : NULL;
}

#endif
