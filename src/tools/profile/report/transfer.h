/* Moves bytes between two PEs, using no symmetric memory. One thread at a time may call these. */
#ifndef ORIEL_TOOLS_PROFILE_REPORT_TRANSFER_H
#define ORIEL_TOOLS_PROFILE_REPORT_TRANSFER_H

#include "base/call.h"

/* Sends to a PE (ORIEL_PUT) or receives from it (ORIEL_GET). Returns false after `deadline_ns`. */
bool transfer(enum oriel_direction direction, void *data, size_t bytes, int pe,
              uint64_t deadline_ns);

/* Collective, after the last transfer. */
void transfers_stop(const struct oriel_call *call);

#endif
