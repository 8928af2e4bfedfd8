/* Gets the heap's memory from MPI, so that host-mates can map it. For the backend's own files. */
#ifndef ORIEL_MPI_BACKEND_HEAP_MEMORY_H
#define ORIEL_MPI_BACKEND_HEAP_MEMORY_H

#include "mpi-backend/internal.h"
#include "mpi-backend/windows.h"

/* Collective: makes the job's heap window, of whole pages. Returns MPI's error code. */
int oriel_heap_memory_allocate(size_t bytes, enum oriel_heap_sharing sharing, char **base,
                               MPI_Win *window);

/* Where a host-mate's part of that window lies in this address space, or NULL. */
char *oriel_heap_memory_of(MPI_Win window, int pe);

/* Collective, once no window lies over the memory. */
void oriel_heap_memory_free(void);

#endif
