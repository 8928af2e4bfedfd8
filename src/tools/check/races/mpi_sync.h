/* The order that the program's own MPI calls make. */
#ifndef ORIEL_TOOLS_CHECK_RACES_MPI_SYNC_H
#define ORIEL_TOOLS_CHECK_RACES_MPI_SYNC_H

#include "base/call.h"

/* Collective. */
void oriel_mpi_sync_start(const struct oriel_call *call);
void oriel_mpi_sync_stop(void);

#endif
