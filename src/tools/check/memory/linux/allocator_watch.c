#include "tools/check/memory/allocator_watch.h"

#include "platform/redirect.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#define CALLER __builtin_return_address(0)

static const struct oriel_allocator_watcher *_Atomic watcher;

static void *(*real_malloc)(size_t bytes);
static void *(*real_calloc)(size_t count, size_t size);
static void *(*real_realloc)(void *block, size_t bytes);
static void *(*real_aligned_alloc)(size_t alignment, size_t bytes);
static void *(*real_memalign)(size_t alignment, size_t bytes);
static int (*real_posix_memalign)(void **block, size_t alignment, size_t bytes);
static size_t (*real_malloc_usable_size)(void *block);
static void (*real_free)(void *block);

static void *allocated(void *block, size_t bytes, const void *caller) {
    if (block) watcher->allocated(block, bytes, caller);
    return block;
}

static void *watched_malloc(size_t bytes) { return allocated(real_malloc(bytes), bytes, CALLER); }

static void *watched_calloc(size_t count, size_t size) {
    return allocated(real_calloc(count, size), count * size, CALLER);
}

static void *watched_realloc(void *block, size_t bytes) {
    if (block && !watcher->freeing(block, "realloc", CALLER)) return NULL;
    return allocated(real_realloc(block, bytes), bytes, CALLER);
}

static void *watched_aligned_alloc(size_t alignment, size_t bytes) {
    return allocated(real_aligned_alloc(alignment, bytes), bytes, CALLER);
}

static void *watched_memalign(size_t alignment, size_t bytes) {
    return allocated(real_memalign(alignment, bytes), bytes, CALLER);
}

static int watched_posix_memalign(void **block, size_t alignment, size_t bytes) {
    int error = real_posix_memalign(block, alignment, bytes);
    if (!error) allocated(*block, bytes, CALLER);
    return error;
}

/* A program that asks for a block's usable size may then use all of it. */
static size_t watched_malloc_usable_size(void *block) {
    size_t bytes = real_malloc_usable_size(block);
    allocated(block, bytes, CALLER);
    return bytes;
}

static void watched_free(void *block) {
    if (block && watcher->freeing(block, "free", CALLER)) real_free(block);
}

#define ROUTINE(name)                                                                              \
    { #name, (uintptr_t)watched_##name }

static const struct oriel_redirection routines[] = {ROUTINE(free),
                                                    ROUTINE(realloc),
                                                    ROUTINE(malloc),
                                                    ROUTINE(calloc),
                                                    ROUTINE(aligned_alloc),
                                                    ROUTINE(memalign),
                                                    ROUTINE(posix_memalign),
                                                    ROUTINE(malloc_usable_size),
                                                    {0}};

bool oriel_watch_allocator(const struct oriel_allocator_watcher *new_watcher) {
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    if (!libc) return false;
    for (const struct oriel_redirection *routine = routines; routine->name; routine++)
        if (dlsym(libc, routine->name) != dlsym(RTLD_DEFAULT, routine->name)) return false;
    real_malloc = dlsym(libc, "malloc");
    real_calloc = dlsym(libc, "calloc");
    real_realloc = dlsym(libc, "realloc");
    real_aligned_alloc = dlsym(libc, "aligned_alloc");
    real_memalign = dlsym(libc, "memalign");
    real_posix_memalign = dlsym(libc, "posix_memalign");
    real_malloc_usable_size = dlsym(libc, "malloc_usable_size");
    real_free = dlsym(libc, "free");
    watcher = new_watcher;
    oriel_watch_new_libraries();
    return true;
}

bool oriel_watch_new_libraries(void) {
    static unsigned long long loads;
    return watcher && oriel_redirect_all_calls(routines, &loads);
}

size_t oriel_usable_bytes(const void *block) { return real_malloc_usable_size((void *)block); }
