/* The one thread of a PE that a schedule controls, and the program's other threads. */
#ifndef ORIEL_TOOLS_SIMULATE_THREADS_H
#define ORIEL_TOOLS_SIMULATE_THREADS_H

#include <stdbool.h>

void oriel_schedule_this_thread(void);

/* Any thread may ask the rest. Where the system does not tell, the last two assume the worst. */
bool oriel_on_scheduled_thread(void);
long oriel_scheduled_thread(void);
bool oriel_scheduled_thread_sleeps(void);
bool oriel_other_threads_run(void);

#endif
