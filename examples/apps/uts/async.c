/* AsyncSHMEM. Tasks keep a few nodes in reserve, and a request from another PE starts a task that
 * sends them, so the search never stops to balance. */
#include "search.h"

#include <pthread.h>
#include <shmem_async.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { RESERVE_NODES = 64 };

typedef union cell {
    node node;
    union cell *next_free;
} cell;

static struct worker {
    tally found;
    cell *free_cells;
} * workers;

static struct {
    pthread_mutex_t mutex; /* never held across a call that may suspend */
    node nodes[RESERVE_NODES];
    atomic_int room;
    int count;
    unsigned asked; /* a bit for each lifeline with an open request */
    atomic_int sending;
} reserve = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static uint64_t requests_seen[MAX_LIFELINES];
static atomic_bool finished;

/* Call with the mutex held. */
static int empty_reserve(node *into) {
    int count = reserve.count;
    memcpy(into, reserve.nodes, count * sizeof(node));
    reserve.count = 0;
    reserve.room = lifelines ? RESERVE_NODES : 0;
    return count;
}

static void send_reserve_and_unlock(void) {
    if (!reserve.asked || reserve.room) {
        pthread_mutex_unlock(&reserve.mutex);
        return;
    }
    node parcel[RESERVE_NODES];
    int count = empty_reserve(parcel), lifeline = __builtin_ctz(reserve.asked);
    reserve.asked &= reserve.asked - 1;
    reserve.sending++;
    pthread_mutex_unlock(&reserve.mutex);
    balance_give(lifeline, parcel, count);
    reserve.sending--;
}

static void on_request(void *argument) {
    uint64_t *seen = argument;
    long lifeline = seen - requests_seen;
    if (finished) return;
    shmem_task_nbi_when(on_request, seen, &requests[lifeline], SHMEM_CMP_GT, ++*seen);
    pthread_mutex_lock(&reserve.mutex);
    reserve.asked |= 1U << lifeline;
    send_reserve_and_unlock();
}

/* Moves all but one of the nodes to the reserve, if it has room. Returns how many are left. */
static int stock_reserve(const node *nodes, int count) {
    pthread_mutex_lock(&reserve.mutex);
    for (; count > 1 && reserve.room; reserve.room--)
        reserve.nodes[reserve.count++] = nodes[--count];
    send_reserve_and_unlock();
    return count;
}

static void visit(void *argument);

static void spawn(struct worker *worker, const node *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cell *copy = worker->free_cells;
        if (copy)
            worker->free_cells = copy->next_free;
        else
            copy = allocate(NULL, sizeof *copy);
        copy->node = nodes[i];
        shmem_task_nbi(visit, copy);
    }
}

static void visit(void *argument) {
    cell *parent = argument;
    struct worker *worker = &workers[shmemx_my_worker()];
    node inner[MAX_CHILDREN];
    for (int step = 1;; step++) {
        int count = tree_expand(&parent->node, inner, &worker->found);
        if (count > 1 && reserve.room) {
            count = stock_reserve(inner, count);
            worker = &workers[shmemx_my_worker()]; /* sending may have moved this task */
        }
        bool goes_on = count && step < NODES_PER_TASK;
        spawn(worker, inner, count - goes_on);
        if (!goes_on) break;
        parent->node = inner[count - 1];
    }
    parent->next_free = worker->free_cells;
    worker->free_cells = parent;
}

static void search_until_dry(node_stack *stack) {
    stack_reserve(stack, RESERVE_NODES);
    do {
        shmem_task_scope_begin();
        spawn(&workers[shmemx_my_worker()], stack->nodes, stack->count);
        shmem_task_scope_end();
        pthread_mutex_lock(&reserve.mutex);
        stack->count = empty_reserve(stack->nodes);
        pthread_mutex_unlock(&reserve.mutex);
    } while (stack->count);
    while (reserve.sending) shmemx_task_yield();
}

void search_with_async(node_stack *stack, int threads, tally *counts) {
    struct worker all_workers[threads];
    workers = memset(all_workers, 0, sizeof all_workers);
    reserve.room = lifelines ? RESERVE_NODES : 0;
    reserve.asked = 0;
    finished = false;

    shmem_task_scope_begin();
    for (int k = 0; k < lifelines; k++) {
        requests_seen[k] = 0;
        shmem_task_nbi_when(on_request, &requests_seen[k], &requests[k], SHMEM_CMP_GT, 0);
    }
    do search_until_dry(stack);
    while (balance_refill(stack));
    finished = true;
    for (int k = 0; k < lifelines; k++) shmem_signal_add(&requests[k], 1, shmem_my_pe());
    shmem_task_scope_end();

    for (struct worker *worker = workers; worker < workers + threads; worker++) {
        tally_add(counts, &worker->found);
        for (cell *unused = worker->free_cells, *next; unused; unused = next) {
            next = unused->next_free;
            free(unused);
        }
    }
    workers = NULL;
}
