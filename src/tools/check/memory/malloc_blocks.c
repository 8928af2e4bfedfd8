#include "tools/check/memory/malloc_blocks.h"

#include "tools/check/memory/allocator_watch.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/symbols/debug_info.h"
#include "tools/common/symbols/python_frames.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_BLOCKS = 1 << 20, HEADER_BYTES = sizeof(size_t) };

static atomic_bool watching, running, overflowed;
static struct oriel_free_listener listener;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *blocks;
static size_t count;
static _Atomic uintptr_t highest_end; /* the main thread's stack lies above, and needs no search */
/* The tree's own nodes come from malloc. */
static _Thread_local volatile bool locked_here __attribute__((tls_model("initial-exec")));
/* A thread that holds a lock of this watcher's may be waiting for its turn to read. */
static _Thread_local volatile bool reads_debug_info __attribute__((tls_model("initial-exec")));

static bool lock(void) {
    if (!watching || locked_here || reads_debug_info) return false;
    locked_here = true;
    pthread_mutex_lock(&mutex);
    return true;
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
    locked_here = false;
}

static void set_reading(bool reading) { reads_debug_info = reading; }

/* Overlapping ranges are equal. An empty one overlaps what holds its start. */
static int compare(const void *left, const void *right) {
    const struct oriel_malloc_block *a = left, *b = right;
    if (a->start == b->start) return 0;
    return a->start < b->start ? -((size_t)(b->start - a->start) >= a->bytes)
                               : (size_t)(a->start - b->start) >= b->bytes;
}

/* Removes one block that overlaps the range, and returns that block in `range`. */
static bool take(struct oriel_malloc_block *range) {
    struct oriel_malloc_block **found = tfind(range, &blocks, compare), *block;
    if (!found) return false;
    block = *found;
    *range = *block;
    tdelete(block, &blocks, compare);
    free(block);
    count--;
    return true;
}

static void forget(const void *start, size_t bytes) {
    while (take(&(struct oriel_malloc_block){.start = start, .bytes = bytes})) continue;
}

static void allocated(const void *start, size_t bytes, const void *caller) {
    if (!lock()) return;
    forget(start, bytes);
    if ((uintptr_t)start + bytes > highest_end) highest_end = (uintptr_t)start + bytes;
    bool has_room = count < MOST_BLOCKS;
    if (!has_room) overflowed = true;
    struct oriel_malloc_block *block = has_room ? malloc(sizeof *block) : NULL;
    if (block)
        *block = (struct oriel_malloc_block){start, bytes, caller,
                                             running ? 0 : oriel_usable_bytes(start)};
    if (block && tsearch(block, &blocks, compare))
        count++;
    else
        free(block);
    unlock();
}

static bool freeing(const void *start, const char *routine, const void *caller) {
    struct oriel_site site = {routine, caller};
    if (watching && running && !listener.may_free(start, site)) return false;
    if (!lock()) return true;
    struct oriel_malloc_block block = {.start = start};
    bool known = take(&block);
    unlock();
    if (known && running) listener.freed(&block, site);
    return true;
}

bool oriel_malloc_block_around(const void *address, struct oriel_malloc_block *block) {
    if ((uintptr_t)address > highest_end + HEADER_BYTES || !lock()) return false;
    struct oriel_malloc_block **found =
        tfind(&(struct oriel_malloc_block){.start = address}, &blocks, compare);
    /* The next block's header leaves at least this gap. */
    struct oriel_malloc_block before = {.start = (const char *)address - HEADER_BYTES,
                                        .bytes = HEADER_BYTES};
    if (!found) found = tfind(&before, &blocks, compare);
    if (found) *block = **found;
    unlock();
    return found;
}

void oriel_malloc_block_missing(const void *caller) {
    if (!watching && oriel_as_python_frame(caller))
        oriel_unchecked_excused("arrays that are freed during a non-blocking call: this Python's "
                                "calls of malloc cannot be watched",
                                caller);
    else if (!watching)
        oriel_unchecked(
            "bounds of blocks from malloc: the program has another allocator than glibc's", caller);
    else if (overflowed)
        oriel_unchecked("bounds of blocks from malloc: there were over a million", caller);
}

static void forget_all(void) {
    if (!lock()) return;
    forget(NULL, SIZE_MAX);
    unlock();
}

bool oriel_malloc_block_is_current(const struct oriel_malloc_block *block) {
    if (!oriel_watch_new_libraries())
        return !block->usable_bytes || block->usable_bytes == oriel_usable_bytes(block->start);
    oriel_unchecked("bounds of blocks from malloc: a library was loaded after shmem_init", NULL);
    forget_all();
    return false;
}

static void stop_in_child(void) { watching = false; }

static void handle_forks(void) { pthread_atfork(NULL, NULL, stop_in_child); }

void oriel_malloc_blocks_watch(void) {
    static const struct oriel_allocator_watcher watcher = {allocated, freeing};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (watching) return;
    pthread_once(&once, handle_forks);
    blocks = NULL; /* a fork may have caught them in the middle of a change */
    count = 0;
    pthread_mutex_init(&mutex, NULL);
    oriel_debug_info_notify(set_reading);
    watching = oriel_watch_allocator(&watcher);
}

void oriel_malloc_blocks_start(struct oriel_free_listener new_listener) {
    oriel_malloc_blocks_watch();
    oriel_watch_new_libraries();
    listener = new_listener;
    running = true;
}

void oriel_malloc_blocks_stop(void) { running = false; }
