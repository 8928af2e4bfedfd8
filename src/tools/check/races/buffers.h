/* Most private memory has no cells. Only the buffers of incomplete non-blocking calls matter there,
 * and they are kept as ranges. */
#ifndef ORIEL_TOOLS_CHECK_RACES_BUFFERS_H
#define ORIEL_TOOLS_CHECK_RACES_BUFFERS_H

#include "tools/check/races/shadow.h"

/* Whether the access overlaps a buffer that is still in use, which is a race. */
bool oriel_buffers_in_use(const void *address, size_t bytes, enum oriel_access_kind kind);

/* Reports a race, and then returns false. Keeps the range if the operation is incomplete. */
bool oriel_buffers_check(const struct oriel_shadow_access *access, const void *address,
                         size_t bytes);

/* Drops the buffers that the caller's quiet of that context completes; for all targets with -1. */
void oriel_buffers_quiet(uint32_t context, int target);
void oriel_buffers_stop(void);

#endif
