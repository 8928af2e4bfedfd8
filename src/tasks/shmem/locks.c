#include "tasks/shmem/locks.h"

#include "tasks/scheduler/scheduler.h"

#include <stdlib.h>

enum { BUCKETS = 1021 };

/* Exists while some task has its turn at the lock. */
struct lock_queue {
    struct oriel_link link;
    const long *lock;
    struct oriel_list waiters;
};

static struct oriel_list buckets[BUCKETS];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static struct oriel_list *bucket_of(const long *lock) {
    return &buckets[(uintptr_t)lock % BUCKETS];
}

static struct lock_queue *find(const long *lock) {
    struct lock_queue *queue = bucket_of(lock)->first;
    while (queue && queue->lock != lock) queue = queue->link.next;
    return queue;
}

/* Takes the turn if it is free, and otherwise queues `waiter`, unless that is NULL. */
static bool take_turn(const long *lock, struct oriel_runnable *waiter) {
    pthread_mutex_lock(&mutex);
    struct lock_queue *queue = find(lock);
    if (!queue) {
        struct lock_queue *added = oriel_core->allocate(1, sizeof *added);
        added->lock = lock;
        oriel_list_append(bucket_of(lock), &added->link);
    } else if (waiter) {
        oriel_list_append(&queue->waiters, &waiter->link);
    }
    pthread_mutex_unlock(&mutex);
    return !queue;
}

bool oriel_lock_queue_try(const long *lock) { return take_turn(lock, NULL); }

static void join_queue(struct oriel_fiber *left, void *lock) {
    if (take_turn(lock, &left->runnable)) oriel_keep_or_enqueue(left->worker, &left->runnable);
}

void oriel_lock_queue_enter(struct oriel_fiber *fiber, const long *lock) {
    if (!oriel_lock_queue_try(lock)) oriel_suspend(fiber, join_queue, (void *)lock);
}

void oriel_lock_queue_leave(const long *lock) {
    pthread_mutex_lock(&mutex);
    struct lock_queue *queue = find(lock);
    struct oriel_runnable *successor =
        queue ? oriel_list_remove(&queue->waiters, queue->waiters.first) : NULL;
    if (!successor) free(oriel_list_remove(bucket_of(lock), queue));
    pthread_mutex_unlock(&mutex);
    if (successor) oriel_enqueue(successor, NULL);
}
