#include "tools/simulate/predict/clock.h"

#include "base/clock.h"
#include "tools/simulate/predict/stopwatch.h"
#include "tools/simulate/turns.h"

#include <stdatomic.h>

enum { READING_NS = 25 };

static uint64_t simulated_ns;
static _Atomic uint64_t lead_ns; /* over the monotonic clock, modulo 2^64 */
static _Thread_local bool runs_program, is_held;
static _Thread_local uint64_t latest_ns;

static uint64_t set(uint64_t now_ns) {
    atomic_store_explicit(&lead_ns, now_ns - oriel_stopwatch_last_reading(), memory_order_relaxed);
    return simulated_ns = now_ns;
}

bool oriel_clock_is_simulated(void) { return runs_program && !oriel_turns_given_up(); }

uint64_t oriel_clock_pause(void) {
    runs_program = false;
    return set(simulated_ns + oriel_stopwatch_lap());
}

void oriel_clock_resume(uint64_t now_ns) {
    oriel_stopwatch_lap();
    set(now_ns);
    runs_program = true;
    is_held = false;
}

void oriel_clock_hold(uint64_t now_ns) {
    simulated_ns = now_ns;
    is_held = true;
}

void oriel_clock_release(void) { runs_program = false; }

uint64_t oriel_clock_read(void) {
    if (is_held) return simulated_ns;
    if (oriel_clock_is_simulated()) return set(simulated_ns + oriel_stopwatch_lap());
    uint64_t now_ns = oriel_now_ns() + lead_ns;
    if (now_ns > latest_ns) latest_ns = now_ns;
    return latest_ns;
}

uint64_t oriel_clock_read_for_program(void) {
    if (oriel_clock_is_simulated()) simulated_ns += READING_NS;
    return oriel_clock_read();
}
