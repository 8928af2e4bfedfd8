/* Hand-tuned OpenMP: each thread works on a private stack, with no atomic operation or allocation
 * for a node, and moves half of it to a pool when another thread is idle. Thread 0 communicates. */
#include "search.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    omp_lock_t lock;
    node_stack nodes;
    _Alignas(64) atomic_bool stocked, finished;
    atomic_int idle_threads;
} work_pool;

static void share_half(work_pool *pool, node_stack *own) {
    size_t half = own->count / 2;
    omp_set_lock(&pool->lock);
    stack_push(&pool->nodes, own->nodes, half);
    pool->stocked = true;
    omp_unset_lock(&pool->lock);
    stack_drop_oldest(own, half);
}

static void work(work_pool *pool, node_stack *own, tally *counts) {
    bool communicates = omp_get_thread_num() == 0;
    for (unsigned done = 1; own->count; done++) {
        stack_expand_newest(own, counts);
        if (pool->idle_threads && !pool->stocked && own->count > 1) share_half(pool, own);
        if (communicates && done % NODES_BETWEEN_POLLS == 0) balance_serve(own);
    }
}

/* Returns false when the search is over. */
static bool find_work(work_pool *pool, node_stack *own) {
    bool communicates = omp_get_thread_num() == 0;
    int threads = omp_get_num_threads();
    pool->idle_threads++;
    for (unsigned tries = 1; !pool->finished; tries++) {
        if (!pool->stocked && !(communicates && pool->idle_threads == threads)) {
            if (tries % 1024 == 0) sched_yield();
            continue;
        }
        omp_set_lock(&pool->lock);
        stack_push(own, pool->nodes.nodes, pool->nodes.count);
        pool->nodes.count = 0;
        pool->stocked = false;
        bool all_dry = !own->count && pool->idle_threads == threads;
        if (own->count) pool->idle_threads--;
        omp_unset_lock(&pool->lock);

        if (all_dry && communicates) {
            pool->finished = !balance_refill(own);
            pool->idle_threads--;
        }
        if (own->count) return true;
    }
    return false;
}

void search_with_openmp(node_stack *stack, int threads, tally *counts) {
    work_pool pool = {.nodes = *stack, .stocked = true};
    omp_init_lock(&pool.lock);
#pragma omp parallel num_threads(threads)
    {
        node_stack own = {0};
        tally found = {0};
        while (find_work(&pool, &own)) work(&pool, &own, &found);
        free(own.nodes);
#pragma omp critical
        tally_add(counts, &found);
    }
    omp_destroy_lock(&pool.lock);
    *stack = pool.nodes;
}
