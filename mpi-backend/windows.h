/* Creates and frees MPI's windows: the heap's, its duplicates, and the globals'. */
#ifndef ORIEL_MPI_BACKEND_WINDOWS_H
#define ORIEL_MPI_BACKEND_WINDOWS_H

#include "base/call.h"
#include "base/settings.h"
#include "mpi-backend/messages.h"

/* The heap's duplicates lie between these two. */
enum { ORIEL_HEAP_WINDOW = 0, ORIEL_GLOBALS_WINDOW = ORIEL_MAX_WINDOWS };

/* Which PEs should be able to map each other's parts of the heap. */
enum oriel_heap_sharing {
    ORIEL_HEAP_UNSHARED,
    ORIEL_HEAP_SHARED_BY_HOST,
    ORIEL_HEAP_SHARED_BY_ALL
};

/* Collective. Returns false, with oriel_mpi_window_error set, if MPI refuses. */
bool oriel_mpi_allocate_heap(size_t bytes, enum oriel_heap_sharing sharing, char **base);

/* That host-mate's part of the heap window in this address space, or NULL. */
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

#endif
