#include "tools/check/races/buffers.h"

#include "base/errors.h"
#include "base/list.h"
#include "tools/check/races/actors.h"
#include "tools/check/races/explain.h"
#include "tools/check/races/judge.h"
#include "tools/check/races/modules.h"

#include <search.h>
#include <stdlib.h>

struct buffer {
    struct oriel_link link;
    const char *start, *end;
    struct oriel_operation operation;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool locked_here; /* a signal's handler must not wait for its own thread */

/* Indexed by ORIEL_ACCESS_READ and ORIEL_ACCESS_WRITE. The ranges in one tree never overlap. */
static void *trees[2];
static struct oriel_list by_context[ORIEL_CHAINS];
static atomic_size_t count;
static const char *_Atomic lowest, *_Atomic highest;

static void lock(void) {
    locked_here = true;
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
    locked_here = false;
}

static int compare(const void *left, const void *right) {
    const struct buffer *a = left, *b = right;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static struct buffer *find(enum oriel_access_kind tree, const char *start, size_t bytes) {
    struct buffer range = {.start = start, .end = start + bytes};
    struct buffer **found = tfind(&range, &trees[tree], compare);
    return found ? *found : NULL;
}

static void drop(struct buffer *buffer) {
    tdelete(buffer, &trees[buffer->operation.kind], compare);
    free(oriel_list_remove(&by_context[buffer->operation.context % ORIEL_CHAINS], buffer));
    if (--count) return;
    lowest = highest = NULL;
    oriel_modules_cover_buffers(NULL, 0);
}

/* Copies out a buffer in the range that is still in use, and drops those that are not. */
static bool find_in_use(enum oriel_access_kind tree, const char *start, size_t bytes,
                        struct buffer *copy) {
    for (oriel_record_id arrived = 0;; arrived = copy->operation.arrival) {
        lock();
        struct buffer *found;
        while ((found = find(tree, start, bytes)) && arrived && found->operation.arrival == arrived)
            drop(found);
        if (found) *copy = *found;
        unlock();
        if (!found || !oriel_source_is_free(&copy->operation)) return found;
    }
}

static bool find_conflict(const char *start, size_t bytes, enum oriel_access_kind kind,
                          struct buffer *copy) {
    if (start >= highest || start + bytes <= lowest || locked_here) return false;
    return find_in_use(ORIEL_ACCESS_WRITE, start, bytes, copy) ||
           (kind != ORIEL_ACCESS_READ && find_in_use(ORIEL_ACCESS_READ, start, bytes, copy));
}

bool oriel_buffers_in_use(const void *address, size_t bytes, enum oriel_access_kind kind) {
    struct buffer copy;
    return find_conflict(address, bytes, kind, &copy);
}

static void keep(const struct oriel_operation *operation, const char *start, size_t bytes) {
    lock();
    if (!find(operation->kind, start, bytes)) {
        struct buffer *buffer = oriel_allocate(1, sizeof *buffer);
        *buffer = (struct buffer){.start = start, .end = start + bytes, .operation = *operation};
        oriel_list_append(&by_context[operation->context % ORIEL_CHAINS], &buffer->link);
        tsearch(buffer, &trees[operation->kind], compare);
        if (!count++ || start < lowest) lowest = start;
        if (buffer->end > highest) highest = buffer->end;
        oriel_modules_cover_buffers(lowest, highest - lowest);
    }
    unlock();
}

bool oriel_buffers_check(const struct oriel_shadow_access *access, const void *address,
                         size_t bytes) {
    struct oriel_operation operation = access->operation;
    struct buffer other;
    bool races =
        find_conflict(address, bytes, operation.kind, &other) &&
        !(access->passes & ORIEL_PASS_OWN_WRITES && other.operation.kind == ORIEL_ACCESS_WRITE);
    if (races)
        oriel_explain_buffer_race(
            other.start,
            &(struct oriel_suspect){.operation = other.operation,
                                    .known = oriel_actor_knows(other.operation.issued)},
            &operation);
    if (operation.complete) return !races;
    oriel_actor_issue(&operation);
    keep(&operation, address, bytes);
    return !races;
}

void oriel_buffers_quiet(uint32_t context, int target) {
    if (!count) return;
    lock();
    for (struct buffer *buffer = by_context[context % ORIEL_CHAINS].first, *next; buffer;
         buffer = next) {
        next = buffer->link.next;
        const struct oriel_operation *operation = &buffer->operation;
        if (operation->context == context && (target < 0 || operation->target == target) &&
            oriel_actor_knows(operation->issued))
            drop(buffer);
    }
    unlock();
}

void oriel_buffers_stop(void) {
    lock();
    for (size_t i = 0; i < ORIEL_CHAINS; i++)
        for (struct buffer *buffer = by_context[i].first, *next; buffer; buffer = next) {
            next = buffer->link.next;
            drop(buffer);
        }
    unlock();
}
