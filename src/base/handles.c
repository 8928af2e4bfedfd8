#include "base/handles.h"

#include <stdlib.h>
#include <string.h>

static struct oriel_entry *entry_at(struct oriel_handles *table, size_t object_size, size_t index) {
    char *chunk = table->chunks[index / ORIEL_CHUNK_ENTRIES];
    return (void *)(chunk + index % ORIEL_CHUNK_ENTRIES * object_size);
}

/* Chunks are never freed, so that a stale handle can always be looked up. */
static struct oriel_entry *grow(struct oriel_handles *table, size_t object_size) {
    if (table->used == ORIEL_MAX_HANDLES) return NULL;
    if (table->used % ORIEL_CHUNK_ENTRIES == 0) {
        size_t bytes = ORIEL_CHUNK_ENTRIES * object_size;
        char *chunk = aligned_alloc(_Alignof(struct oriel_entry), bytes);
        if (!chunk) return NULL;
        table->chunks[table->used / ORIEL_CHUNK_ENTRIES] = memset(chunk, 0, bytes);
    }
    struct oriel_entry *entry = entry_at(table, object_size, table->used);
    entry->last_handle = table->used++;
    return entry;
}

void *oriel_handles_acquire(struct oriel_handles *table, size_t object_size) {
    pthread_mutex_lock(&table->mutex);
    struct oriel_entry *entry = table->free;
    if (entry)
        table->free = entry->next_free;
    else
        entry = grow(table, object_size);
    if (entry) {
        memset(entry + 1, 0, object_size - sizeof *entry);
        do entry->last_handle += ORIEL_MAX_HANDLES;
        while (entry->last_handle < ORIEL_MAX_HANDLES);
        entry->handle = entry->last_handle;
    }
    pthread_mutex_unlock(&table->mutex);
    return entry;
}

void oriel_handles_release(struct oriel_handles *table, struct oriel_entry *entry) {
    pthread_mutex_lock(&table->mutex);
    entry->handle = 0;
    entry->next_free = table->free;
    table->free = entry;
    pthread_mutex_unlock(&table->mutex);
}

void *oriel_handles_next(struct oriel_handles *table, size_t object_size, size_t *index) {
    while (*index < table->used) {
        struct oriel_entry *entry = entry_at(table, object_size, (*index)++);
        if (entry->handle) return entry;
    }
    return NULL;
}
