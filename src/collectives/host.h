/* Collectives among PEs that map each other's memory. */
#ifndef ORIEL_COLLECTIVES_HOST_H
#define ORIEL_COLLECTIVES_HOST_H

#include "base/call.h"

/* Any collective that moves data. Buffers that fit an oriel_contribution need not be symmetric. */
void oriel_host_collective(struct oriel_collective *collective);

#endif
