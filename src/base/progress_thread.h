/* The thread that serves other PEs while this one computes. */
#ifndef ORIEL_BASE_PROGRESS_THREAD_H
#define ORIEL_BASE_PROGRESS_THREAD_H

#include <stdbool.h>

/* Starts the thread unless it runs, the user has turned it off, or it would need a thread level
 * that MPI does not give. Returns whether it runs. */
bool oriel_progress_start_thread(void);

/* The same, with a stack that holds the frames that the main thread's would. */
void oriel_progress_start_thread_for_handlers(void);

bool oriel_progress_thread_runs(void);
void oriel_progress_stop_thread(void);

#endif
