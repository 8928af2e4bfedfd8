/* What SHMEM_VERSION, SHMEM_INFO and SHMEM_DEBUG print at start-up. */
#ifndef ORIEL_CORE_INFO_H
#define ORIEL_CORE_INFO_H

#include "core/call.h"

void oriel_print_info(struct oriel_site site, int windows);

#endif
