/* Warns when a PE fetches a word and then sets it, and another update has come in between. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_LOST_UPDATES_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_LOST_UPDATES_H

#include "base/call.h"

/* Before each atomic. `phase` counts the waits, locks and collectives that this PE has been in. */
void oriel_lost_updates_before(const struct oriel_atomic *atomic, uint64_t phase);

/* After each blocking fetch. */
void oriel_lost_updates_fetched(const struct oriel_atomic *fetch, uint64_t phase);

#endif
