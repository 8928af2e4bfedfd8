/* Makes the symmetric segments at start-up: their windows, and the host-mates' mappings. */
#ifndef ORIEL_CORE_MAPPING_H
#define ORIEL_CORE_MAPPING_H

#include "core/call.h"

/* Collective. Returns the windows that contexts may use: the heap's and its duplicates. */
int oriel_mapping_start(const struct oriel_call *call);
void oriel_mapping_stop(void);

#endif
