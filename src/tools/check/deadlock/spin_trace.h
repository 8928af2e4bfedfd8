/* Finds out whether a thread spins: whether it is in a loop that only a change of memory from
 * outside can end. The thread is single-stepped for a few rounds. It spins if every register
 * repeats at every instruction, and it reads no clock and makes no system call but to sleep or
 * yield. So a loop that counts, works or has a time limit does not spin. */
#ifndef ORIEL_TOOLS_CHECK_DEADLOCK_SPIN_TRACE_H
#define ORIEL_TOOLS_CHECK_DEADLOCK_SPIN_TRACE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct oriel_spin {
    uint64_t fingerprint;    /* of the registers and the nearest frames, over one round */
    const void *instruction; /* of the loop's outermost function */
    bool in_executable;      /* that function is */
};

enum oriel_trace_obstacle {
    ORIEL_TRACEABLE,
    ORIEL_TRACE_UNSUPPORTED,
    ORIEL_TRACE_OTHER_TOOL,     /* a debugger or a sanitizer */
    ORIEL_TRACE_SIGNAL_HANDLER, /* which may end the loop */
    ORIEL_TRACE_SIGTRAP_TAKEN,  /* handled by the program, or blocked */
};

/* The second of these needs ORIEL_TRACEABLE from the first.
 * It waits for the answer, and gives up if `cancelled` is set. */
enum oriel_trace_obstacle oriel_spin_trace_prepare(long thread);
bool oriel_thread_spins(long thread, const atomic_bool *cancelled, struct oriel_spin *spin);

/* Around library code that a trace is to step over. Only what it leaves in memory counts. The first
 * says whether this thread is being traced. */
bool oriel_spin_trace_suspend(void);
void oriel_spin_trace_resume(void);

#endif
