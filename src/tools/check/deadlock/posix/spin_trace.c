#include "tools/check/deadlock/spin_trace.h"

enum oriel_trace_obstacle oriel_spin_trace_prepare(long thread) {
    (void)thread;
    return ORIEL_TRACE_UNSUPPORTED;
}

bool oriel_thread_spins(long thread, const atomic_bool *cancelled, struct oriel_spin *spin) {
    (void)thread;
    (void)cancelled;
    (void)spin;
    return false;
}

bool oriel_spin_trace_suspend(void) { return false; }

void oriel_spin_trace_resume(void) {}
