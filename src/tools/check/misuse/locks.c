#include "tools/check/misuse/locks.h"

#include "base/errors.h"
#include "tools/check/memory/objects.h"
#include "tools/common/symbols/lines.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_list held;
static struct oriel_held_lock refused; /* by the latest test, unless a lock was taken since */

static const char test_advice[] =
    "shmem_test_lock returns 0 when it has taken the lock, and 1 when it has not";

static bool is_at(const struct oriel_held_lock *lock, struct oriel_place place) {
    return lock->place.offset == place.offset && lock->place.segment == place.segment;
}

static struct oriel_held_lock *find(struct oriel_place place) {
    for (struct oriel_held_lock *lock = held.last; lock; lock = lock->link.previous)
        if (is_at(lock, place)) return lock;
    return NULL;
}

void oriel_locks_before(const struct oriel_lock_call *call) {
    pthread_mutex_lock(&mutex);
    struct oriel_held_lock *lock = find(call->place);
    if (call->op == ORIEL_LOCK_CLEAR) {
        if (!lock && refused.site.routine && is_at(&refused, call->place))
            oriel_fail(call->call.site,
                       "this PE does not hold the lock %s, since its test at %s failed: %s",
                       oriel_object_name(call->place), oriel_line_of(refused.site.caller),
                       test_advice);
        if (!lock)
            oriel_fail(call->call.site, "this PE does not hold the lock %s: set it first",
                       oriel_object_name(call->place));
        free(oriel_list_remove(&held, lock));
    } else if (lock) {
        bool was_test = strstr(lock->site.routine, "test");
        oriel_fail(
            call->call.site,
            "this PE already holds the lock %s, from %s at %s, and locks are not reentrant%s%s",
            oriel_object_name(call->place), lock->site.routine, oriel_line_of(lock->site.caller),
            was_test ? ": " : "", was_test ? test_advice : "");
    }
    pthread_mutex_unlock(&mutex);
}

void oriel_locks_after(const struct oriel_lock_call *call) {
    if (call->op == ORIEL_LOCK_CLEAR) return;
    struct oriel_held_lock wanted = {.place = call->place, .site = call->call.site};
    pthread_mutex_lock(&mutex);
    if (oriel_lock_was_taken(call)) {
        struct oriel_held_lock *lock = oriel_allocate(1, sizeof *lock);
        *lock = wanted;
        oriel_list_append(&held, &lock->link);
        refused.site.routine = NULL;
    } else {
        refused = wanted;
    }
    pthread_mutex_unlock(&mutex);
}

void oriel_locks_forget(struct oriel_place place) {
    pthread_mutex_lock(&mutex);
    free(oriel_list_remove(&held, find(place)));
    pthread_mutex_unlock(&mutex);
}

size_t oriel_locks_held(struct oriel_held_lock *into, size_t room) {
    size_t count = 0;
    pthread_mutex_lock(&mutex);
    for (const struct oriel_held_lock *lock = held.first; lock; lock = lock->link.next)
        if (count++ < room) into[count - 1] = *lock;
    pthread_mutex_unlock(&mutex);
    return count;
}

void oriel_locks_stop(void) {
    while (held.first) free(oriel_list_remove(&held, held.first));
}
