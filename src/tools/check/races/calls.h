/* What the checks of collective calls need from those of the others. */
#ifndef ORIEL_TOOLS_CHECK_RACES_CALLS_H
#define ORIEL_TOOLS_CHECK_RACES_CALLS_H

#include "base/call.h"

/* Records the quiet that a synchronizing call implies. */
void oriel_calls_complete(const struct oriel_call *call);

/* Whether this PE holds a lock, or has incomplete operations. */
bool oriel_calls_pending(void);

void oriel_calls_stop(void);

#endif
