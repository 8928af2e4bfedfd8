#include "tasks/scheduler/workers.h"

enum {
    MAX_TRANSFERS = 256,
    FAIRNESS_PERIOD = 16, /* every so many picks, the search starts from another source */
};

/* In order of preference. */
enum source {
    PINNED_RESUMED,
    UNPINNED_RESUMED,
    PINNED_UNSTARTED,
    UNPINNED_UNSTARTED,
    OWN_DEQUE,
    OTHER_DEQUES,
    SOURCES
};

struct oriel_tasks oriel_tasks = {.unpinned = {.resumed.mutex = PTHREAD_MUTEX_INITIALIZER,
                                               .unstarted.mutex = PTHREAD_MUTEX_INITIALIZER}};

bool oriel_clear_sleep(struct oriel_worker *worker) {
    if (worker->sleep == ORIEL_AWAKE || atomic_exchange(&worker->sleep, ORIEL_AWAKE) == ORIEL_AWAKE)
        return false;
    oriel_tasks.sleepers--;
    return true;
}

bool oriel_wake(struct oriel_worker *worker) {
    if (!oriel_clear_sleep(worker)) return false;
    /* After this the worker either is in its wait or will see that it is awake. */
    pthread_mutex_lock(&worker->sleep_mutex);
    pthread_mutex_unlock(&worker->sleep_mutex);
    pthread_cond_signal(&worker->wake);
    return true;
}

/* Wakes worker 0 only if no other sleeps, since the main program cannot go on while that worker
 * runs a task. */
void oriel_wake_a_sleeper(void) {
    for (int id = 1, count = oriel_tasks.worker_count; id <= count; id++)
        if (oriel_wake(&oriel_tasks.workers[id % count])) return;
}

void oriel_transfer_begin(void) { oriel_tasks.transfers++; }

void oriel_transfer_end(void) {
    if (oriel_tasks.transfers-- != MAX_TRANSFERS) return;
    for (int id = 0; id < oriel_tasks.worker_count; id++) oriel_wake(&oriel_tasks.workers[id]);
}

static bool may_start_tasks(void) { return oriel_tasks.transfers < MAX_TRANSFERS; }

static bool any_deque_has_tasks(void) {
    for (int id = 0; id < oriel_tasks.worker_count; id++)
        if (!oriel_deque_is_empty(&oriel_tasks.workers[id].deque)) return true;
    return false;
}

bool oriel_has_work(struct oriel_worker *worker) {
    if (oriel_has_resumed_work(worker)) return true;
    return may_start_tasks() && (oriel_has_queued_tasks(worker) || any_deque_has_tasks());
}

bool oriel_has_unpinned_work(void) {
    return oriel_tasks.unpinned.resumed.length || oriel_tasks.unpinned.unstarted.length ||
           any_deque_has_tasks();
}

void oriel_enqueue(struct oriel_runnable *runnable, struct oriel_worker *worker) {
    if (!worker) worker = runnable->pinned_to;
    struct oriel_run_queues *queues = worker ? &worker->pinned : &oriel_tasks.unpinned;
    struct oriel_queue *queue = runnable->fiber ? &queues->resumed : &queues->unstarted;
    pthread_mutex_lock(&queue->mutex);
    oriel_list_append(&queue->runnables, &runnable->link);
    queue->length++;
    pthread_mutex_unlock(&queue->mutex);
    if (worker)
        oriel_wake(worker);
    else
        oriel_wake_one();
}

void oriel_keep_or_enqueue(struct oriel_worker *worker, struct oriel_runnable *runnable) {
    if (worker->next || (runnable->pinned_to && runnable->pinned_to != worker))
        oriel_enqueue(runnable, NULL);
    else
        worker->next = runnable;
}

static struct oriel_runnable *dequeue(struct oriel_queue *queue) {
    if (!queue->length || pthread_mutex_trylock(&queue->mutex)) return NULL;
    struct oriel_runnable *first = oriel_list_remove(&queue->runnables, queue->runnables.first);
    if (first) queue->length--;
    pthread_mutex_unlock(&queue->mutex);
    return first;
}

static bool steal(struct oriel_worker *thief, struct oriel_task *task) {
    for (int tried = 0, count = oriel_tasks.worker_count; tried < count; tried++) {
        struct oriel_worker *victim = &oriel_tasks.workers[thief->victim];
        if (victim != thief && oriel_deque_steal(&victim->deque, task)) return true;
        thief->victim = (thief->victim + 1) % count;
    }
    return false;
}

static struct oriel_runnable *take(struct oriel_worker *worker, enum source source,
                                   struct oriel_runnable *room) {
    if (source >= PINNED_UNSTARTED && !may_start_tasks()) return NULL;
    switch (source) {
    case PINNED_RESUMED: return dequeue(&worker->pinned.resumed);
    case UNPINNED_RESUMED: return dequeue(&oriel_tasks.unpinned.resumed);
    case PINNED_UNSTARTED: return dequeue(&worker->pinned.unstarted);
    case UNPINNED_UNSTARTED: return dequeue(&oriel_tasks.unpinned.unstarted);
    case OWN_DEQUE: return oriel_deque_pop(&worker->deque, NULL, &room->task) ? room : NULL;
    default: return steal(worker, &room->task) ? room : NULL;
    }
}

struct oriel_runnable *oriel_pick_work(struct oriel_worker *worker, struct oriel_runnable *room) {
    struct oriel_runnable *found = worker->next;
    worker->next = NULL;
    if (found) return found;
    unsigned turn = ++worker->picks;
    unsigned first = turn % FAIRNESS_PERIOD ? 0 : turn / FAIRNESS_PERIOD;
    for (unsigned i = 0; i < SOURCES && !found; i++)
        found = take(worker, (first + i) % SOURCES, room);
    return found;
}
