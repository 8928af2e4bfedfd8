/* Fetches trails from other hosts. The job may be about to end, so an answer may never come. */
#ifndef ORIEL_TOOLS_CHECK_PICTURE_REMOTE_TRAILS_H
#define ORIEL_TOOLS_CHECK_PICTURE_REMOTE_TRAILS_H

#include "tools/check/picture/trail.h"

/* Both are collective. */
void oriel_remote_trails_start(void);
void oriel_remote_trails_stop(const struct oriel_call *call);

/* Returns false if the PE has not answered by the deadline. Otherwise this host now knows the
 * trail's stacks too. It polls only its own port, so a poller may call it. */
bool oriel_remote_trail_copy(int pe, struct oriel_trail *copy, uint64_t deadline_ns);

#endif
