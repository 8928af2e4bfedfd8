#include "tools/simulate/predict/stopwatch.h"

#include "base/clock.h"

#include <time.h>

enum { SHORT_LAP_NS = 4000, READINGS = 64, READINGS_OF_OWN_COST = 4 };

static uint64_t last_ns, own_cost_ns;
static uint64_t cpu_ns; /* the CPU clock's last reading, and the short laps since */

static uint64_t thread_cpu_ns(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

void oriel_stopwatch_start(void) {
    uint64_t quickest_ns = UINT64_MAX;
    for (int i = 0; i < READINGS; i++) {
        uint64_t first_ns = oriel_now_ns(), took_ns = oriel_now_ns() - first_ns;
        if (took_ns < quickest_ns) quickest_ns = took_ns;
    }
    own_cost_ns = READINGS_OF_OWN_COST * quickest_ns;
    cpu_ns = thread_cpu_ns();
    last_ns = oriel_now_ns();
}

uint64_t oriel_stopwatch_lap(void) {
    uint64_t now_ns = oriel_now_ns(), lap_ns = now_ns - last_ns;
    if (lap_ns < SHORT_LAP_NS) {
        cpu_ns += lap_ns;
    } else {
        uint64_t before_ns = cpu_ns;
        cpu_ns = thread_cpu_ns();
        if (cpu_ns < before_ns + lap_ns) lap_ns = cpu_ns > before_ns ? cpu_ns - before_ns : 0;
        now_ns = oriel_now_ns();
    }
    last_ns = now_ns;
    return lap_ns > own_cost_ns ? lap_ns - own_cost_ns : 0;
}

uint64_t oriel_stopwatch_last_reading(void) { return last_ns; }
