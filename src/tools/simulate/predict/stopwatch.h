/* Measures how long one thread has run. The thread's CPU clock takes a system call, which is far
 * longer than many laps. So it is read only after a lap that may have included a switch of
 * processes, and the monotonic clock serves for the others. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_STOPWATCH_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_STOPWATCH_H

#include <stdint.h>

void oriel_stopwatch_start(void);

/* The CPU time since the last lap, less what the way into and out of a tool takes. */
uint64_t oriel_stopwatch_lap(void);

/* When the last lap ended, on the monotonic clock. */
uint64_t oriel_stopwatch_last_reading(void);

#endif
