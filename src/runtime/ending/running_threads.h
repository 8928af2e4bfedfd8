/* Whether a thread of this PE might yet end another's wait. Any thread may ask. */
#ifndef ORIEL_RUNTIME_ENDING_RUNNING_THREADS_H
#define ORIEL_RUNTIME_ENDING_RUNNING_THREADS_H

#include <stdbool.h>

/* For the end of start-up, when MPI has started its threads. */
void oriel_running_threads_start(void);

/* Whether all but `count` threads are the library's own, or sleep until another wakes them. False
 * if the system does not tell. */
bool oriel_at_most_threads_run(int count);

/* How many threads are not MPI's or Oriel's own, or -1 if the system does not tell. */
int oriel_count_program_threads(void);

#endif
