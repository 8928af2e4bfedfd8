/* MPI's one-sided calls on Oriel's windows. Offsets count from the start of a segment. */
#ifndef ORIEL_MPI_BACKEND_RMA_H
#define ORIEL_MPI_BACKEND_RMA_H

#include "mpi-backend/windows.h"

static inline int oriel_atomics_window(enum oriel_segment_id segment) {
    return segment == ORIEL_GLOBALS ? ORIEL_GLOBALS_WINDOW : ORIEL_HEAP_WINDOW;
}

/* These start an operation. Their buffers are in use until a flush. A transfer has at most
 * ORIEL_MAX_MESSAGE bytes. */
void oriel_mpi_transfer(enum oriel_direction direction, int window, int pe, size_t offset,
                        char *local, size_t bytes);
void oriel_mpi_atomic(int window, int pe, size_t offset, enum oriel_amo op, size_t size,
                      const void *operand, const void *compare, void *old);

/* One non-fetching operation on up to ORIEL_MAX_OWN_ATOMICS distinct words of this PE, complete on
 * return. The operands are packed. */
enum { ORIEL_MAX_OWN_ATOMICS = 128 };
void oriel_mpi_own_atomics(int window, int me, enum oriel_amo op, size_t size, int count,
                           const size_t *offsets, const char *operands);

/* A complete atomic on a word of this PE. Returns the old value. */
uint64_t oriel_mpi_own_fetch(struct oriel_place place, enum oriel_amo op, size_t size,
                             uint64_t operand, uint64_t compare);

/* For a caller that has seen a word of its own change: returns when MPI has finished writing it.
 * MPI copies with memcpy, whose second store would bring back a flag that the caller clears. The
 * locks involved cover all of this PE's words, so one call serves for an array. */
void oriel_mpi_await_writers(struct oriel_place place, size_t size);

/* A get of at most ORIEL_MAX_MESSAGE bytes that oriel_mpi_test completes. */
struct oriel_request oriel_mpi_request_get(int window, int pe, size_t offset, void *dest,
                                           size_t bytes);

/* Both take ORIEL_ANY_PE for all PEs. A local flush only frees the caller's buffers. */
void oriel_mpi_flush(int window, int pe);
void oriel_mpi_flush_local(int window, int pe);

#endif
