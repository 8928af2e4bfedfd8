/* Chaos mode: delays puts, non-blocking gets and atomics, and delivers them in an order drawn
 * from the seed, as late as fence and quiet allow. Each function does nothing while it is off. */
#ifndef ORIEL_TOOLS_CHECK_CHAOS_CHAOS_H
#define ORIEL_TOOLS_CHECK_CHAOS_CHAOS_H

#include "base/wait.h"

/* Collective. */
void oriel_chaos_start(const struct oriel_call *call);
void oriel_chaos_stop(void);

/* Delivers what must precede the call. Returns true if it has delayed the call itself. */
bool oriel_chaos_delay(const struct oriel_call *call);

/* Delivers the context's delayed operations. */
void oriel_chaos_complete(const struct oriel_call *call, const struct oriel_context *context);

/* Lets a PE that waits or polls deliver a little, since others may be waiting for it. */
void oriel_chaos_idle(const struct oriel_call *call);

/* From now on each fence delivers what came before it. */
void oriel_chaos_pointer_taken(void);

#endif
