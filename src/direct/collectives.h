/* Collectives among PEs that map each other's memory. */
#ifndef ORIEL_DIRECT_COLLECTIVES_H
#define ORIEL_DIRECT_COLLECTIVES_H

#include "core/call.h"

/* Any collective that moves data. Buffers that fit a note on the board need not be symmetric. */
void oriel_direct_collective(struct oriel_collective *collective);

#endif
