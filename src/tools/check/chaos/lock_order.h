/* Under chaos, the seed decides who wins a lock: PEs that come to it together are held back by
 * different times. PEs that come far apart keep their order. */
#ifndef ORIEL_TOOLS_CHECK_CHAOS_LOCK_ORDER_H
#define ORIEL_TOOLS_CHECK_CHAOS_LOCK_ORDER_H

#include "base/call.h"

void oriel_lock_order_start(uint64_t seed);

/* Before any call. */
void oriel_lock_order_delay(const struct oriel_call *call);

#endif
