/* Private memory has no cells. Only the buffers of incomplete non-blocking calls matter there,
 * and they are kept as ranges. All of these functions need the history's lock. */
#ifndef ORIEL_CHECK_RACES_BUFFERS_H
#define ORIEL_CHECK_RACES_BUFFERS_H

#include "check/races/shadow.h"

/* Whether the access overlaps a buffer that is still in use, which is a race. */
bool oriel_buffers_in_use(const void *address, size_t bytes, enum oriel_access_kind kind);

/* Ends the job on a race. Keeps the range if the operation is incomplete. */
void oriel_buffers_check(const struct oriel_shadow_access *access, const void *address,
                         size_t bytes);

/* Drops the buffers of complete operations, when that is worth the search. */
void oriel_buffers_prune(void);
void oriel_buffers_stop(void);

#endif
