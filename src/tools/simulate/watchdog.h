/* A PE hands over only at an OpenSHMEM call. One that makes none, because it spins on plain loads
 * or blocks elsewhere, would stop the job. So a thread of each PE takes the turn away after
 * ORIEL_TURN_LIMIT, and delivers the PE's operations. The PE comes back at its next call.
 *
 * Time that the PE waits for a core, or is stopped by a debugger, does not count. */
#ifndef ORIEL_TOOLS_SIMULATE_WATCHDOG_H
#define ORIEL_TOOLS_SIMULATE_WATCHDOG_H

#include "base/call.h"

/* The program's thread calls all of these. It starts inside the call at `site`. */
void oriel_watchdog_start(struct oriel_site site);
void oriel_watchdog_stop(void);

void oriel_watchdog_enter_call(struct oriel_site site);
void oriel_watchdog_leave_call(void);

#endif
