/* Starting and stopping the workers. */
#ifndef ORIEL_TASKS_LIFECYCLE_H
#define ORIEL_TASKS_LIFECYCLE_H

#include "tasks/scheduler/workers.h"

/* Makes the calling thread worker 0 and opens the top-level scope. Starts no thread. */
void oriel_workers_prepare(struct oriel_site site);

/* The same for a task library that was loaded after shmem_init, unless another thread was first. */
void oriel_workers_prepare_late(struct oriel_site site);

/* Starts the other workers' threads, for the first task. */
void oriel_workers_launch(void);

/* Gives a PE with one worker a second. It does nothing if the user has set the number of workers,
 * or if the program has already been told that number. */
void oriel_workers_add_second(void);
bool oriel_workers_may_add_second(void);
int oriel_workers_fix_count(void);

void oriel_workers_stop(void);

#endif
