/* Warns of a pSync array that is used again while another PE may still be using it. Oriel never
 * touches pSync, but other libraries hang or give wrong results. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_SYNC_ARRAYS_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_SYNC_ARRAYS_H

#include "base/call.h"

/* `phase` counts the calls in which this PE has synchronized before this one. */
void oriel_sync_array_check(const struct oriel_collective *collective, uint64_t phase);

#endif
