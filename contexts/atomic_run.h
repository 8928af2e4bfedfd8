/* Applies a parcel's atomics. They go through MPI even at their target, since other PEs use MPI's
 * atomics on the same words; consecutive ones of one kind go together. */
#ifndef ORIEL_CONTEXTS_ATOMIC_RUN_H
#define ORIEL_CONTEXTS_ATOMIC_RUN_H

#include "contexts/records.h"
#include "mpi-backend/windows.h"

struct oriel_atomic_run {
    struct oriel_record first;
    int count;
    size_t offsets[ORIEL_MAX_OWN_ATOMICS];
    _Alignas(uint64_t) char operands[ORIEL_MAX_OWN_ATOMICS * sizeof(uint64_t)];
    uint8_t entries[4 * ORIEL_MAX_OWN_ATOMICS]; /* a hash table of offsets: index + 1, or 0 */
};

void oriel_atomic_run_start(struct oriel_atomic_run *run);
void oriel_atomic_run_add(struct oriel_atomic_run *run, const struct oriel_record *record);

/* Completes what has been added, and starts a new run. */
void oriel_atomic_run_apply(struct oriel_atomic_run *run);

/* A fetching atomic comes in a parcel of its own. */
void oriel_atomic_apply_fetching(const struct oriel_record *record, void *old);

#endif
