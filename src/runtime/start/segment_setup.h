/* Makes the symmetric segments at start-up: their windows, and the host-mates' mappings. */
#ifndef ORIEL_RUNTIME_START_SEGMENT_SETUP_H
#define ORIEL_RUNTIME_START_SEGMENT_SETUP_H

#include "base/call.h"

/* Collective. */
void oriel_segments_start(const struct oriel_call *call);
void oriel_segments_stop(void);

/* The heap, with the room to align it and all that lies behind it. */
size_t oriel_heap_window_bytes(void);

/* Ends the job, with MPI's reason for refusing a window for `purpose`. */
_Noreturn void oriel_fail_for_window(const struct oriel_call *call, const char *purpose);

/* Whether nothing is known, before MPI starts, that may keep host-mates from mapping each other. */
bool oriel_sharing_is_likely(void);

#endif
