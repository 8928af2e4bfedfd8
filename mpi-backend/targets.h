/* Up to four PEs that a context has addressed through a window since its last flush. With them, a
 * fence need not delay operations on other PEs, and workarounds can flush each PE where
 * MPI_Win_flush_all would go wrong. */
#ifndef ORIEL_MPI_BACKEND_TARGETS_H
#define ORIEL_MPI_BACKEND_TARGETS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct oriel_targets {
    _Atomic uint64_t packed; /* four fields of 16 bits, each 0 or a PE's number plus 1 */
    atomic_int flushers;
};

/* Comes after the operation has been given to MPI. */
void oriel_targets_add(struct oriel_targets *targets, int pe);

/* False only if no operation on that PE is unfinished. */
bool oriel_targets_may_hold(const struct oriel_targets *targets, int pe);

/* Completes the operations on all targets added so far. */
void oriel_targets_flush(struct oriel_targets *targets, int window);

#endif
