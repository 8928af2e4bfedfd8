/* Serves the program's own threads when they wait for a task. The main program may be blocked in
 * joining such a thread, and a PE with one worker would then never run the task. */
#ifndef ORIEL_TASKS_SCHEDULER_WAITING_THREADS_H
#define ORIEL_TASKS_SCHEDULER_WAITING_THREADS_H

#include "tasks/scheduler/workers.h"

/* For each round of a wait or a test, on a thread that is no worker. */
void oriel_thread_polled(void);

void oriel_thread_wait(struct oriel_site site, bool (*is_satisfied)(void *promise), void *promise);

#endif
