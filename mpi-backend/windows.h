/* MPI windows and the one-sided calls on them. Offsets count from the start of a segment. */
#ifndef ORIEL_MPI_BACKEND_WINDOWS_H
#define ORIEL_MPI_BACKEND_WINDOWS_H

#include "base/call.h"
#include "base/settings.h"
#include "mpi-backend/messages.h"

/* The heap's duplicates lie between these two. */
enum { ORIEL_HEAP_WINDOW = 0, ORIEL_GLOBALS_WINDOW = ORIEL_MAX_WINDOWS };

/* Collective. Returns false, with oriel_mpi_window_error set, if MPI refuses. */
bool oriel_mpi_allocate_heap(size_t bytes, bool shared, bool last_on_host, char **base);

/* That PE's part of the heap window in this address space, or NULL. */
char *oriel_mpi_heap_address(int pe);

/* Opens the heap window for traffic. `pads` gives, by PE, where the heap starts in it; it must
 * outlive the window. Returns false unless the window has the unified memory model. */
bool oriel_mpi_open_heap(const uint32_t *pads);

/* Collective: each makes a window and opens it. */
bool oriel_mpi_duplicate_heap(int window);
bool oriel_mpi_expose_globals(void *base, size_t bytes);

const char *oriel_mpi_window_error(void);

/* Collective. */
void oriel_mpi_free_windows(void);

/* These start an operation. Their buffers are in use until a flush. */
void oriel_mpi_transfer(enum oriel_direction direction, int window, int pe, size_t offset,
                        char *local, size_t bytes);
void oriel_mpi_atomic(int window, int pe, size_t offset, enum oriel_amo op, size_t size,
                      const void *operand, const void *compare, void *old);

/* One non-fetching operation on up to ORIEL_MAX_OWN_ATOMICS distinct words of this PE, complete on
 * return. The operands are packed. */
enum { ORIEL_MAX_OWN_ATOMICS = 128 };
void oriel_mpi_own_atomics(int window, int me, enum oriel_amo op, size_t size, int count,
                           const size_t *offsets, const char *operands);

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
