/* The operations that this PE has issued, and that the schedule has yet to deliver. A PE delivers
 * its own, when its turn to do so comes. Any thread may call these. */
#ifndef ORIEL_TOOLS_SIMULATE_DELIVERIES_H
#define ORIEL_TOOLS_SIMULATE_DELIVERIES_H

#include "tools/common/delayed.h"

void oriel_deliveries_add(const struct oriel_call *call, uint64_t due);
void oriel_deliveries_fence(const struct oriel_call *fence);

bool oriel_deliveries_pending(struct oriel_selection selection);
bool oriel_deliveries_full(size_t most_operations);

/* When the next one is due, or ORIEL_NEVER. */
uint64_t oriel_deliveries_due(void);

/* These also wake the PEs that wait for them. */
void oriel_deliver_next(void);
void oriel_deliver_all(void);

/* See oriel_delayed_overlay. */
void oriel_deliveries_overlay(const struct oriel_transfer *get);

void oriel_deliveries_stop(void);

#endif
