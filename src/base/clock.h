/* The monotonic clock, in nanoseconds. */
#ifndef ORIEL_BASE_CLOCK_H
#define ORIEL_BASE_CLOCK_H

#include <stdint.h>

uint64_t oriel_now_ns(void);

/* A signal cuts the first short, but not the second. */
void oriel_sleep_ns(uint64_t duration);
void oriel_sleep_fully_ns(uint64_t duration);

#endif
