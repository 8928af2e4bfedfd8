/* Makes the symmetric segments at start-up: their windows, and the host-mates' mappings. */
#ifndef ORIEL_RUNTIME_START_SEGMENT_SETUP_H
#define ORIEL_RUNTIME_START_SEGMENT_SETUP_H

#include "base/call.h"

/* Collective. Returns the windows that contexts may use: the heap's and its duplicates. */
int oriel_segments_start(const struct oriel_call *call);
void oriel_segments_stop(void);

/* Whether nothing is known, before MPI starts, that may keep host-mates from mapping each other. */
bool oriel_sharing_is_likely(void);

#endif
