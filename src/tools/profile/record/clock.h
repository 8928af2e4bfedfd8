/* The profiler reads the time twice a call, so it takes the processor's counter where it can, and
 * converts ticks to nanoseconds at the end. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_CLOCK_H
#define ORIEL_TOOLS_PROFILE_RECORD_CLOCK_H

#include <stdint.h>
#include <time.h>

/* NULL unless the job runs in simulated time. */
extern __attribute__((visibility("hidden"))) uint64_t (*simulated_clock)(void);

static inline uint64_t clock_ns(void) {
    if (simulated_clock) return simulated_clock();
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t clock_ticks(void) {
#ifdef __x86_64__
    return __builtin_expect(!simulated_clock, true) ? __builtin_ia32_rdtsc() : simulated_clock();
#else
    return clock_ns();
#endif
}

/* Two cores' counters may differ a little, so `to` can lie before `from`. */
static inline uint64_t ticks_between(uint64_t from, uint64_t to) {
    return to > from ? to - from : 0;
}

#endif
