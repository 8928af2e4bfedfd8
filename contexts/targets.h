/* The few PEs that a context has used a window for since its last flush. Over UCX a flush of all
 * targets waits for every window, while a flush of one always costs a round trip. So a context
 * flushes singly only while others have work on PEs that it has none on (workaround flush-targets).
 */
#ifndef ORIEL_CONTEXTS_TARGETS_H
#define ORIEL_CONTEXTS_TARGETS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct oriel_targets {
    _Atomic uint64_t packed; /* four fields of 16 bits, each 0 or a PE's number plus 1 */
    atomic_int flushers;
};

/* Whether a workaround needs them. */
bool oriel_targets_tracked(void);

/* Comes after the operation has been given to MPI. */
void oriel_targets_add(struct oriel_targets *targets, int pe);

/* Completes the operations on all targets added so far. */
void oriel_targets_flush(struct oriel_targets *targets, int window);

#endif
