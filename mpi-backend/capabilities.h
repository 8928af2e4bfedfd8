/* What the layers above may know of this MPI, in place of its faults' names. Valid once start-up
 * has described the job to the backend. */
#ifndef ORIEL_MPI_BACKEND_CAPABILITIES_H
#define ORIEL_MPI_BACKEND_CAPABILITIES_H

#include <stdbool.h>

struct oriel_mpi_capabilities {
    bool atomics_block;   /* an atomic blocks its caller until the target has answered */
    bool transfers_block; /* a task cannot be suspended while it waits for a transfer */
    bool creates_windows; /* there can be windows besides the heap's */
    bool misses_deaths;   /* the launcher leaves other hosts running when a PE dies */
};

struct oriel_mpi_capabilities oriel_mpi_capabilities(void);

#endif
