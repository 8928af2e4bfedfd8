#include "tasks/loops.h"

#include "tasks/idle.h"
#include "tasks/scopes.h"

#include <stdlib.h>

enum {
    RANGES_PER_WORKER = 16,
    MAX_GRAIN = 2048, /* workers attend to other work only between ranges */
};

struct oriel_loop_range {
    shmemx_loop_fn *body;
    void *data;
    int64_t next, end, grain;
    struct oriel_scope *scope;
    struct oriel_loop_range *outer;
};

static void run_range(void *argument);

/* Moves the iterations from `first` on to a new task. */
static void split(struct oriel_worker *worker, struct oriel_loop_range *range, int64_t first) {
    struct oriel_loop_range *rest = oriel_core->allocate(1, sizeof *rest);
    *rest = *range;
    rest->next = range->end = first;
    range->scope->pending++;
    oriel_deque_push(&worker->deque, (struct oriel_task){run_range, rest, range->scope});
    oriel_wake_one();
}

static void run_range(void *argument) {
    struct oriel_fiber *fiber = oriel_running_fiber;
    const struct oriel_frame *frame = fiber->frame;
    struct oriel_loop_range range = *(struct oriel_loop_range *)argument;
    free(argument);
    range.scope = frame->scope;
    while (range.end - range.next > range.grain)
        split(fiber->worker, &range, range.next + (range.end - range.next) / 2);

    range.outer = fiber->ranges;
    fiber->ranges = &range;
    for (int64_t index = range.next; index < range.end; index++) {
        range.next = index + 1;
        range.body((int)index, range.data);
        if (fiber->frame != frame) oriel_fail_open_scope();
    }
    fiber->ranges = range.outer;
}

void oriel_ranges_give_up(struct oriel_fiber *fiber) {
    for (struct oriel_loop_range *range = fiber->ranges; range; range = range->outer)
        if (range->next < range->end) split(fiber->worker, range, range->next);
}

void shmemx_parallel_for_nbi(shmemx_loop_fn *body, void *user_data, int lower_bound,
                             int upper_bound) {
    oriel_tasks_enter(ORIEL_TASK_SITE);
    oriel_require_body(ORIEL_TASK_SITE, body);
    if (upper_bound <= lower_bound) return;
    int64_t iterations = (int64_t)upper_bound - lower_bound;
    int64_t grain = 1 + (iterations - 1) / (RANGES_PER_WORKER * oriel_runtime.worker_count);
    struct oriel_loop_range *range = oriel_core->allocate(1, sizeof *range);
    *range = (struct oriel_loop_range){.body = body,
                                       .data = user_data,
                                       .next = lower_bound,
                                       .end = upper_bound,
                                       .grain = grain < MAX_GRAIN ? grain : MAX_GRAIN};
    shmemx_task_nbi(run_range, range);
}
