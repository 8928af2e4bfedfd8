/* Seeing the calls of malloc and free that any loaded code makes, the C library's own too. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_ALLOCATOR_WATCH_H
#define ORIEL_TOOLS_CHECK_MEMORY_ALLOCATOR_WATCH_H

#include <stdbool.h>
#include <stddef.h>

struct oriel_allocator_watcher {
    void (*allocated)(const void *block, size_t bytes, const void *caller);
    /* Before free or realloc. Returns whether the call may go on. */
    bool (*freeing)(const void *block, const char *routine, const void *caller);
};

/* For the rest of the process. Fails without glibc, or if a sanitizer, a preloaded library or the
 * program has put another allocator in front. */
bool oriel_watch_allocator(const struct oriel_allocator_watcher *watcher);

/* Watches the libraries that have been loaded since. Returns whether there were any. */
bool oriel_watch_new_libraries(void);

/* As malloc_usable_size, but unseen by the watcher. */
size_t oriel_usable_bytes(const void *block);

#endif
