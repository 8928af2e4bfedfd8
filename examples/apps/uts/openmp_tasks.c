/* OpenMP tasks. A task may not communicate, so with several PEs the search goes in rounds: the
 * tasks put off their work and are joined, and then the PEs balance. */
#include "search.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    NODES_PER_ROUND = 4096, /* for each thread */
    TASKS_PER_THREAD = 48,
    MAX_NESTING = 256, /* of visits on one stack */
};

static _Thread_local tally found;
static _Thread_local node_stack put_off;
static _Thread_local int nesting, budget;
static atomic_bool round_is_over;
static atomic_int unfinished_tasks;

static void visit(node parent);

/* Beyond 64 tasks a thread, libgomp runs a new task at once, and can crash if that task ends just
 * as its last child does. So the search stops short of that, and makes a plain call. */
static void spawn(node next) {
    if (unfinished_tasks >= TASKS_PER_THREAD * omp_get_num_threads()) {
        visit(next);
        return;
    }
    unfinished_tasks++;
#pragma omp task firstprivate(next)
    {
        visit(next);
        unfinished_tasks--;
    }
}

static void visit(node parent) {
    if (round_is_over || nesting == MAX_NESTING) {
        stack_push(&put_off, &parent, 1);
        return;
    }
    node inner[MAX_CHILDREN];
    nesting++;
    for (int step = 1;; step++) {
        if (lifelines && --budget == 0) round_is_over = true;
        int count = tree_expand(&parent, inner, &found);
        bool goes_on = count && step < NODES_PER_TASK;
        for (int i = 0; i < count - goes_on; i++) spawn(inner[i]);
        if (!goes_on) break;
        parent = inner[count - 1];
    }
    nesting--;
}

static void run_round(node_stack *stack, int threads, tally *counts) {
    round_is_over = false;
#pragma omp parallel num_threads(threads)
    {
        budget = NODES_PER_ROUND;
#pragma omp single
        while (stack->count && !round_is_over) spawn(stack->nodes[--stack->count]);
#pragma omp critical
        {
            stack_push(stack, put_off.nodes, put_off.count);
            tally_add(counts, &found);
        }
        free(put_off.nodes);
        put_off = (node_stack){0};
        found = (tally){0};
    }
}

void search_with_openmp_tasks(node_stack *stack, int threads, tally *counts) {
    do {
        while (stack->count) {
            run_round(stack, threads, counts);
            balance_serve(stack);
        }
    } while (balance_refill(stack));
}
