#include "tasks/scheduler/deque.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

static struct oriel_deque_ring *make_ring(int64_t capacity, struct oriel_deque_ring *outgrown) {
    struct oriel_deque_ring *ring =
        oriel_core->allocate(1, sizeof *ring + capacity * sizeof ring->slots[0]);
    ring->mask = capacity - 1;
    ring->outgrown = outgrown;
    return ring;
}

void oriel_deque_init(struct oriel_deque *deque) {
    atomic_init(&deque->top, 0);
    atomic_init(&deque->bottom, 0);
    atomic_init(&deque->ring, make_ring(FIRST_CAPACITY, NULL));
}

void oriel_deque_destroy(struct oriel_deque *deque) {
    for (struct oriel_deque_ring *ring = deque->ring, *outgrown; ring; ring = outgrown) {
        outgrown = ring->outgrown;
        free(ring);
    }
}

struct oriel_deque_ring *oriel_deque_grow(struct oriel_deque *deque) {
    struct oriel_deque_ring *full = deque->ring;
    struct oriel_deque_ring *ring = make_ring(2 * (full->mask + 1), full);
    for (int64_t index = deque->top, end = deque->bottom; index < end; index++)
        oriel_deque_write(ring, index, oriel_deque_read(full, index));
    atomic_store_explicit(&deque->ring, ring, memory_order_release);
    return ring;
}

bool oriel_deque_steal(struct oriel_deque *deque, struct oriel_task *task) {
    int64_t top = atomic_load(&deque->top);
    if (atomic_load(&deque->bottom) <= top) return false;
    *task = oriel_deque_read(atomic_load_explicit(&deque->ring, memory_order_acquire), top);
    return atomic_compare_exchange_strong(&deque->top, &top, top + 1);
}
