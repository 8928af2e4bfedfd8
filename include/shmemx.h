/* Oriel's extensions to OpenSHMEM. */
#ifndef SHMEM_ORIEL_SHMEMX_H
#define SHMEM_ORIEL_SHMEMX_H

#include "oriel/messages.h"
#include "oriel/tasks.h"
#include "shmem.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Seconds on this host's monotonic clock. It may be called at any time. */
double shmemx_wtime(void);
double pshmemx_wtime(void);

/* Name a phase of the program for the profiler, and do nothing without it. They apply to all
 * threads of the calling PE, and are not collective. Regions nest. */
void shmemx_region_begin(const char *name);
void shmemx_region_end(void);
void pshmemx_region_begin(const char *name);
void pshmemx_region_end(void);

#include "oriel/cray.h"
#include "oriel/open_mpi.h"

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
