/* Parallel loops. A task runs a range of iterations, but each iteration may block on any other. */
#ifndef ORIEL_TASKS_CONSTRUCTS_LOOPS_H
#define ORIEL_TASKS_CONSTRUCTS_LOOPS_H

#include "tasks/fibers/fiber.h"

/* The data and the body of a task that runs a whole loop, and shares it out. */
struct oriel_loop_range *oriel_loop_create(shmemx_loop_fn *body, void *data, int lower, int upper);
shmemx_task_fn oriel_loop_run;

/* Makes new tasks of the iterations that a fiber, about to be suspended, has yet to begin. */
void oriel_loops_give_up(struct oriel_fiber *fiber);

#endif
