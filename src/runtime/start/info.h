/* What SHMEM_VERSION, SHMEM_INFO and SHMEM_DEBUG print at start-up. */
#ifndef ORIEL_RUNTIME_START_INFO_H
#define ORIEL_RUNTIME_START_INFO_H

#include "base/call.h"

void oriel_print_info(struct oriel_site site, int windows);

#endif
