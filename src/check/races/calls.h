/* What the checks of collective calls need from those of the others. */
#ifndef ORIEL_CHECK_RACES_CALLS_H
#define ORIEL_CHECK_RACES_CALLS_H

#include "base/call.h"

/* Records the quiet that a synchronizing call implies. Needs the history's lock. */
void oriel_calls_complete(const struct oriel_call *call);

#endif
