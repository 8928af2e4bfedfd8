/* A scope counts its unfinished tasks by weighted reference counting. A fiber takes weight from the
 * scope in bulk, gives one to each task that it makes, and gets one back for each that it runs, so
 * workers seldom touch the shared count. */
#ifndef ORIEL_TASKS_CONSTRUCTS_SCOPES_H
#define ORIEL_TASKS_CONSTRUCTS_SCOPES_H

#include "tasks/tasks.h"

enum { ORIEL_BULK_WEIGHT = 1 << 20 };

struct oriel_scope {
    _Atomic int64_t weight; /* of all its tasks and references */
    struct oriel_fiber *_Atomic joiner;
};

/* A fiber's reference to a scope that it has opened, or whose task it is running. */
struct oriel_scope_ref {
    struct oriel_scope *scope;
    int64_t weight;
    struct oriel_scope_ref *outer;
    struct oriel_scope_ref *inner; /* kept for the next scope, once this one's has ended */
    struct oriel_scope opened;     /* what `scope` points to, if this fiber opened it */
};

static inline void oriel_scope_open(struct oriel_scope_ref *ref) {
    ref->scope = &ref->opened;
    ref->weight = ORIEL_BULK_WEIGHT;
    atomic_store_explicit(&ref->opened.weight, ORIEL_BULK_WEIGHT, memory_order_relaxed);
}

static inline void oriel_scope_take_weight(struct oriel_scope_ref *ref) {
    ref->scope->weight += ORIEL_BULK_WEIGHT;
    ref->weight += ORIEL_BULK_WEIGHT;
}

/* Counts one more task. The reference keeps some weight, which holds the scope open. */
static inline struct oriel_scope *oriel_scope_add_task(struct oriel_scope_ref *ref) {
    if (ref->weight == 1) oriel_scope_take_weight(ref);
    ref->weight--;
    return ref->scope;
}

/* For the fiber that opened the scope: whether all its tasks have finished. */
static inline bool oriel_scope_is_done(const struct oriel_scope_ref *ref) {
    return atomic_load_explicit(&ref->opened.weight, memory_order_acquire) == ref->weight;
}

#endif
