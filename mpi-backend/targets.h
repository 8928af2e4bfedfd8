/* The PEs that a context has addressed through a window since its last flush. With them, a fence
 * need not delay operations on other PEs, and workarounds can flush just those PEs where
 * MPI_Win_flush_all would go wrong. Any thread may add, ask and flush. */
#ifndef ORIEL_MPI_BACKEND_TARGETS_H
#define ORIEL_MPI_BACKEND_TARGETS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
struct oriel_targets {
    struct oriel_target_bits *_Atomic bits; /* for 64 PEs each; NULL until the first is added */
    atomic_bool emptying;                   /* a flush has taken the PEs out of the set */
};

/* Comes after the operation has been given to MPI. */
void oriel_targets_add(struct oriel_targets *targets, int pe);

/* False only if no operation on that PE is unfinished. */
bool oriel_targets_may_hold(const struct oriel_targets *targets, int pe);

/* Completes the operations on all targets added so far. */
void oriel_targets_flush(struct oriel_targets *targets, int window);

/* Frees the memory of a set that no thread uses any more. */
void oriel_targets_release(struct oriel_targets *targets);

#endif
