/* The locks that this PE holds. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_LOCKS_H
#define ORIEL_TOOLS_CHECK_MISUSE_LOCKS_H

#include "base/call.h"
#include "base/list.h"

struct oriel_held_lock {
    struct oriel_link link;
    struct oriel_place place;
    struct oriel_site site;
};

static inline bool oriel_lock_was_taken(const struct oriel_lock_call *call) {
    return call->op == ORIEL_LOCK_SET || (call->op == ORIEL_LOCK_TEST && call->acquired);
}

/* Ends the job if the call takes a lock again, or clears one that this PE does not hold. */
void oriel_locks_before(const struct oriel_lock_call *call);
void oriel_locks_after(const struct oriel_lock_call *call);

/* As for a clear, but it never ends the job. */
void oriel_locks_forget(struct oriel_place place);

/* Copies out up to `room` of them, and returns how many there are. */
size_t oriel_locks_held(struct oriel_held_lock *into, size_t room);
void oriel_locks_stop(void);

#endif
