#include "tools/check/memory/allocator_watch.h"

bool oriel_watch_allocator(const struct oriel_allocator_watcher *watcher) {
    (void)watcher;
    return false;
}

bool oriel_watch_new_libraries(void) { return false; }

size_t oriel_usable_bytes(const void *block) {
    (void)block;
    return 0;
}
