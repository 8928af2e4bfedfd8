/* Finds out whether the heap's untouched pages will cost memory, by trying a small heap first.
 * That depends on the MPI, its transport and the adapter, so it cannot be told from their names. */
#ifndef ORIEL_RUNTIME_START_HEAP_PROBE_H
#define ORIEL_RUNTIME_START_HEAP_PROBE_H

#include "base/segments.h"

/* Collective, and the same on every PE. Most jobs are spared the cost of the probe. */
bool oriel_heap_needs_probe(const struct oriel_call *call);

/* Collective, before the heap exists. It takes at most `most_bytes`, and answers for this PE. */
enum oriel_heap_residence oriel_probe_heap(const struct oriel_call *call, size_t most_bytes);

#endif
