#include "tasks/locks.h"

#include "tasks/scheduler.h"

#include <stdlib.h>

enum { BUCKETS = 1021 };

/* Exists while some task has its turn at the lock. */
struct lock_queue {
    const long *lock;
    struct lock_queue *next;
    struct oriel_runnable *first, *last;
};

static struct lock_queue *buckets[BUCKETS];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static struct lock_queue **find(const long *lock) {
    struct lock_queue **link = &buckets[(uintptr_t)lock % BUCKETS];
    while (*link && (*link)->lock != lock) link = &(*link)->next;
    return link;
}

/* Takes the turn if it is free, and otherwise queues `waiter`, unless that is NULL. */
static bool take_turn(const long *lock, struct oriel_runnable *waiter) {
    pthread_mutex_lock(&mutex);
    struct lock_queue **link = find(lock), *queue = *link;
    if (!queue) {
        *link = oriel_core->allocate(1, sizeof **link);
        (*link)->lock = lock;
    } else if (waiter) {
        waiter->next = NULL;
        *(queue->first ? &queue->last->next : &queue->first) = waiter;
        queue->last = waiter;
    }
    pthread_mutex_unlock(&mutex);
    return !queue;
}

bool oriel_lock_queue_try(const long *lock) { return take_turn(lock, NULL); }

static void join_queue(struct oriel_fiber *left, void *lock) {
    if (take_turn(lock, &left->runnable)) oriel_offer(left->worker, &left->runnable);
}

void oriel_lock_queue_enter(struct oriel_fiber *fiber, const long *lock) {
    if (!oriel_lock_queue_try(lock)) oriel_suspend(fiber, join_queue, (void *)lock);
}

void oriel_lock_queue_leave(const long *lock) {
    pthread_mutex_lock(&mutex);
    struct lock_queue **link = find(lock), *queue = *link;
    struct oriel_runnable *successor = queue ? queue->first : NULL;
    if (successor) {
        queue->first = successor->next;
    } else if (queue) {
        *link = queue->next;
        free(queue);
    }
    pthread_mutex_unlock(&mutex);
    if (successor) oriel_enqueue(successor);
}
