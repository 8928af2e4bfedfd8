/* A growable work-stealing deque, after Chase and Lev, "Dynamic Circular Work-Stealing Deque". It
 * holds tasks by value, so making one allocates nothing. Only its owner pushes and pops. */
#ifndef ORIEL_TASKS_SCHEDULER_DEQUE_H
#define ORIEL_TASKS_SCHEDULER_DEQUE_H

#include "tasks/tasks.h"

/* Atomic because a thief reads a slot before it knows that the slot is its own. */
struct oriel_deque_slot {
    shmemx_task_fn *_Atomic body;
    void *_Atomic data;
    struct oriel_scope *_Atomic scope;
};

struct oriel_deque_ring {
    int64_t mask;
    struct oriel_deque_ring *outgrown; /* kept, since a thief may still be reading it */
    struct oriel_deque_slot slots[];
};

struct oriel_deque {
    _Alignas(ORIEL_TASK_CACHE_LINE) _Atomic int64_t top;
    _Alignas(ORIEL_TASK_CACHE_LINE) _Atomic int64_t bottom;
    struct oriel_deque_ring *_Atomic ring;
};

void oriel_deque_init(struct oriel_deque *deque);
void oriel_deque_destroy(struct oriel_deque *deque);
struct oriel_deque_ring *oriel_deque_grow(struct oriel_deque *deque);

/* May fail when another thread takes the same task. */
bool oriel_deque_steal(struct oriel_deque *deque, struct oriel_task *task);

static inline bool oriel_deque_is_empty(struct oriel_deque *deque) {
    return atomic_load(&deque->bottom) <= atomic_load(&deque->top);
}

static inline struct oriel_task oriel_deque_read(struct oriel_deque_ring *ring, int64_t index) {
    struct oriel_deque_slot *slot = &ring->slots[index & ring->mask];
    return (struct oriel_task){atomic_load_explicit(&slot->body, memory_order_relaxed),
                               atomic_load_explicit(&slot->data, memory_order_relaxed),
                               atomic_load_explicit(&slot->scope, memory_order_relaxed)};
}

static inline void oriel_deque_write(struct oriel_deque_ring *ring, int64_t index,
                                     struct oriel_task task) {
    struct oriel_deque_slot *slot = &ring->slots[index & ring->mask];
    atomic_store_explicit(&slot->body, task.body, memory_order_relaxed);
    atomic_store_explicit(&slot->data, task.data, memory_order_relaxed);
    atomic_store_explicit(&slot->scope, task.scope, memory_order_relaxed);
}

static inline void oriel_deque_push(struct oriel_deque *deque, struct oriel_task task) {
    int64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_relaxed);
    struct oriel_deque_ring *ring = atomic_load_explicit(&deque->ring, memory_order_relaxed);
    if (bottom - atomic_load_explicit(&deque->top, memory_order_acquire) > ring->mask)
        ring = oriel_deque_grow(deque);
    oriel_deque_write(ring, bottom, task);
    atomic_store_explicit(&deque->bottom, bottom + 1, memory_order_release);
}

/* Takes the newest task, if it belongs to `scope` or `scope` is NULL. */
static inline bool oriel_deque_pop(struct oriel_deque *deque, const struct oriel_scope *scope,
                                   struct oriel_task *task) {
    int64_t last = atomic_load_explicit(&deque->bottom, memory_order_relaxed) - 1;
    if (last < atomic_load_explicit(&deque->top, memory_order_relaxed)) return false;
    *task = oriel_deque_read(atomic_load_explicit(&deque->ring, memory_order_relaxed), last);
    if (scope && task->scope != scope) return false;

    atomic_store(&deque->bottom, last);
    int64_t top = atomic_load(&deque->top);
    if (top < last) return true;
    bool won = top == last && atomic_compare_exchange_strong(&deque->top, &top, last + 1);
    atomic_store_explicit(&deque->bottom, last + 1, memory_order_release);
    return won;
}

#endif
