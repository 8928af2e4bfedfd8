/* What a worker does when it has no work: one polls, and the others sleep. */
#ifndef ORIEL_TASKS_SCHEDULER_IDLE_H
#define ORIEL_TASKS_SCHEDULER_IDLE_H

#include "tasks/scheduler/workers.h"

/* Returns when there may be work, or when the workers are stopping. */
void oriel_idle(struct oriel_worker *worker);

#endif
