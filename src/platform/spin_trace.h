/* Finds out whether a thread spins: whether it is in a loop that only a change of memory from
 * outside can end. The thread is single-stepped for a few rounds. It spins if every register
 * repeats at every instruction, and it reads no clock and makes no system call but to sleep or
 * yield. So a loop that counts, works or has a time limit does not spin.
 *
 * That takes x86-64 Linux, and no debugger or sanitizer. Elsewhere no thread is known to spin. */
#ifndef ORIEL_PLATFORM_SPIN_TRACE_H
#define ORIEL_PLATFORM_SPIN_TRACE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct oriel_spin {
    uint64_t fingerprint;    /* of the registers and the nearest frames, over one round */
    const void *instruction; /* of the loop's outermost function */
    bool in_executable;      /* that function is */
};

/* For one thread at a time to call. It waits for the answer, and gives up if `cancelled` is set. */
bool oriel_thread_spins(long thread, const atomic_bool *cancelled, struct oriel_spin *spin);

/* Around library code that a trace is to step over. Only what it leaves in memory counts. The first
 * says whether this thread is being traced. */
bool oriel_spin_trace_suspend(void);
void oriel_spin_trace_resume(void);

#endif
