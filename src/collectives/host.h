/* Collectives among PEs that map each other's memory. */
#ifndef ORIEL_COLLECTIVES_HOST_H
#define ORIEL_COLLECTIVES_HOST_H

#include "base/call.h"

/* Any collective that moves data. Buffers that fit a note on the board need not be symmetric. */
void oriel_direct_collective(struct oriel_collective *collective);

#endif
