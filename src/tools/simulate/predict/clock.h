/* A PE's simulated clock, which continues the monotonic one. While the program's thread runs, it
 * advances by that thread's CPU time, and during a call the model sets it. For other threads, and
 * whenever there is no schedule, it runs on from there at the speed of real time. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_CLOCK_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* The program's thread calls these as it enters and leaves the scheduler. The first returns the
 * time. */
uint64_t oriel_clock_pause(void);
void oriel_clock_resume(uint64_t now_ns);

/* The clock stands still at that time for the calling thread, until it is resumed. */
void oriel_clock_hold(uint64_t now_ns);

/* From now on the clock runs at the speed of real time. */
void oriel_clock_release(void);

/* Whether the caller is the program's thread, between two scheduled calls. */
bool oriel_clock_is_simulated(void);

/* Any thread may call these. A reading by the program takes time, so that a loop on it ends. */
uint64_t oriel_clock_read(void);
uint64_t oriel_clock_read_for_program(void);

#endif
