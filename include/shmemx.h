/* Oriel's extensions to OpenSHMEM. */
#ifndef SHMEM_ORIEL_SHMEMX_H
#define SHMEM_ORIEL_SHMEMX_H

#include "shmem.h"

#endif
