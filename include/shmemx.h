/* Oriel's extensions to OpenSHMEM. */
#ifndef SHMEM_ORIEL_SHMEMX_H
#define SHMEM_ORIEL_SHMEMX_H

#include "oriel/messages.h"
#include "oriel/regions.h"
#include "oriel/tasks.h"
#include "shmem.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Seconds on this host's monotonic clock. It may be called at any time. */
double shmemx_wtime(void);
double pshmemx_wtime(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
