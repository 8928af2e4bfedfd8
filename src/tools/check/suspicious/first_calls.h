/* Chooses the calls that are worth a look at the debug information or the source. A line passes the
 * same kind of data each time, so its first few calls stand for all. Any thread may ask. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_FIRST_CALLS_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_FIRST_CALLS_H

#include "base/call.h"

/* Calls count separately for each call stack, and for each small number in `variant`. */
bool oriel_is_among_first_calls(struct oriel_site site, unsigned variant);

#endif
