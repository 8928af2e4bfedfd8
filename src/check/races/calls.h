/* The two halves of a quiet, which meetings need too. Both need the history's lock, and take -1
 * for all PEs. */
#ifndef ORIEL_CHECK_RACES_CALLS_H
#define ORIEL_CHECK_RACES_CALLS_H

#include "base/call.h"

void oriel_calls_quiet(const struct oriel_context *context, int pe);
void oriel_calls_observe_fetches(const struct oriel_context *context, int pe);

#endif
