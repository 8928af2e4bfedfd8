/* What higher layers may know about this MPI, without naming its workarounds. It is valid after
 * oriel_mpi_adapt_to_job. */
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
