/* Oriel's extensions to OpenSHMEM. */
#ifndef SHMEM_ORIEL_SHMEMX_H
#define SHMEM_ORIEL_SHMEMX_H

#include "oriel/messages.h"
#include "oriel/tasks.h"
#include "shmem.h"

#endif
