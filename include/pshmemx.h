/* The profiling interface of the extensions. shmemx.h declares each twin beside its routine. */
#include "pshmem.h"
#include "shmemx.h"
