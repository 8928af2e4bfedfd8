/* A first-in, first-out queue that any thread may use, for work that cannot go on a deque. */
#ifndef ORIEL_TASKS_QUEUE_H
#define ORIEL_TASKS_QUEUE_H

#include "tasks/library.h"

#include <pthread.h>

struct oriel_queue {
    struct oriel_runnable *_Atomic first;
    struct oriel_runnable *last;
    pthread_mutex_t mutex;
};

static inline bool oriel_queue_is_empty(struct oriel_queue *queue) {
    return !atomic_load(&queue->first);
}

static inline void oriel_queue_push(struct oriel_queue *queue, struct oriel_runnable *runnable) {
    runnable->next = NULL;
    pthread_mutex_lock(&queue->mutex);
    if (oriel_queue_is_empty(queue))
        atomic_store(&queue->first, runnable);
    else
        queue->last->next = runnable;
    queue->last = runnable;
    pthread_mutex_unlock(&queue->mutex);
}

/* May fail when another thread is using the queue. */
static inline struct oriel_runnable *oriel_queue_pop(struct oriel_queue *queue) {
    if (oriel_queue_is_empty(queue) || pthread_mutex_trylock(&queue->mutex)) return NULL;
    struct oriel_runnable *first = atomic_load(&queue->first);
    if (first) atomic_store(&queue->first, first->next);
    pthread_mutex_unlock(&queue->mutex);
    return first;
}

#endif
