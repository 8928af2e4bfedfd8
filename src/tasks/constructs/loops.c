#include "tasks/constructs/loops.h"

#include "tasks/scheduler/workers.h"
#include "tasks/shmem/actors.h"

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

/* Moves the iterations from `first` on to a new task. */
static void split(struct oriel_worker *worker, struct oriel_loop_range *range, int64_t first) {
    struct oriel_loop_range *rest = oriel_core->allocate(1, sizeof *rest);
    *rest = *range;
    rest->next = range->end = first;
    range->scope->weight++;
    oriel_push_task(worker,
                    oriel_task_as_actor((struct oriel_task){oriel_loop_run, rest, range->scope}));
}

void oriel_loop_run(void *argument) {
    struct oriel_fiber *fiber = oriel_running_fiber;
    const struct oriel_scope_ref *ref = fiber->innermost;
    struct oriel_loop_range range = *(struct oriel_loop_range *)argument;
    free(argument);
    range.scope = ref->scope;
    while (range.end - range.next > range.grain)
        split(fiber->worker, &range, range.next + (range.end - range.next) / 2);

    range.outer = fiber->ranges;
    fiber->ranges = &range;
    for (int64_t index = range.next; index < range.end; index++) {
        range.next = index + 1;
        range.body((int)index, range.data);
        if (fiber->innermost != ref) oriel_fail_open_scope();
    }
    fiber->ranges = range.outer;
}

void oriel_loops_give_up(struct oriel_fiber *fiber) {
    for (struct oriel_loop_range *range = fiber->ranges; range; range = range->outer)
        if (range->next < range->end) split(fiber->worker, range, range->next);
}

struct oriel_loop_range *oriel_loop_create(shmemx_loop_fn *body, void *data, int lower, int upper) {
    int64_t iterations = (int64_t)upper - lower;
    int64_t grain = 1 + (iterations - 1) / (RANGES_PER_WORKER * oriel_tasks.worker_count);
    struct oriel_loop_range *range = oriel_core->allocate(1, sizeof *range);
    *range = (struct oriel_loop_range){.body = body,
                                       .data = data,
                                       .next = lower,
                                       .end = upper,
                                       .grain = grain < MAX_GRAIN ? grain : MAX_GRAIN};
    return range;
}
