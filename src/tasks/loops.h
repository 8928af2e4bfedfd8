/* Parallel loops. A task runs a range of iterations, but each iteration may block on any other. */
#ifndef ORIEL_TASKS_LOOPS_H
#define ORIEL_TASKS_LOOPS_H

#include "tasks/fiber.h"

/* Makes new tasks of the iterations that a fiber, about to be suspended, has yet to begin. */
void oriel_ranges_give_up(struct oriel_fiber *fiber);

#endif
