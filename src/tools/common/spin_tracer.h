/* The checker can tell whether a thread is in a loop that only a change of memory from outside can
 * end. That takes SIGTRAP, which only one tool can handle, so it lends others this table. Its
 * deadlock/spin_trace.h explains the method. */
#ifndef ORIEL_TOOLS_COMMON_SPIN_TRACER_H
#define ORIEL_TOOLS_COMMON_SPIN_TRACER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct oriel_spin_tracer {
    /* Another thread asks this. It waits for the answer, and gives up if `cancelled` is set. */
    bool (*spins)(long thread, const atomic_bool *cancelled);

    /* Around library code that a trace is to step over. */
    bool (*suspend)(void);
    void (*resume)(void);
};

#endif
