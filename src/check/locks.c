#include "check/locks.h"

#include "base/errors.h"
#include "check/lines.h"
#include "check/objects.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_held_lock *held;
static size_t count, capacity;

static struct oriel_held_lock *find(struct oriel_place place) {
    for (size_t i = count; i--;)
        if (held[i].place.offset == place.offset && held[i].place.segment == place.segment)
            return &held[i];
    return NULL;
}

void oriel_locks_before(const struct oriel_lock_call *call) {
    pthread_mutex_lock(&mutex);
    struct oriel_held_lock *lock = find(call->place);
    if (call->op == ORIEL_LOCK_CLEAR) {
        if (!lock)
            oriel_fail(call->call.site, "this PE does not hold the lock %s: set it first",
                       oriel_object_name(call->place));
        *lock = held[--count];
    } else if (lock) {
        oriel_fail(call->call.site,
                   "this PE already holds the lock %s, from %s at %s, and locks are not reentrant",
                   oriel_object_name(call->place), lock->site.routine,
                   oriel_line_of(lock->site.caller));
    }
    pthread_mutex_unlock(&mutex);
}

void oriel_locks_after(const struct oriel_lock_call *call) {
    if (!oriel_lock_was_taken(call)) return;
    pthread_mutex_lock(&mutex);
    if (count == capacity) {
        struct oriel_held_lock *old = held;
        capacity = 2 * capacity + 16;
        held = oriel_allocate(capacity, sizeof *held);
        if (old) memcpy(held, old, count * sizeof *held);
        free(old);
    }
    held[count++] = (struct oriel_held_lock){call->place, call->call.site};
    pthread_mutex_unlock(&mutex);
}

size_t oriel_locks_held(struct oriel_held_lock *into, size_t room) {
    pthread_mutex_lock(&mutex);
    size_t total = count;
    for (size_t i = 0; i < total && i < room; i++) into[i] = held[i];
    pthread_mutex_unlock(&mutex);
    return total;
}

void oriel_locks_stop(void) { count = 0; }
