/* Heap calls under the checker. A redzone follows each block and freed blocks stay in quarantine
 * for a while, so that an overrun or a stale pointer does not land in another block. Both come out
 * of room that the checker adds to the heap. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_GUARDED_HEAP_H
#define ORIEL_TOOLS_CHECK_MEMORY_GUARDED_HEAP_H

#include "base/call.h"

/* Returns how many bytes to add to a heap of this size, for redzones and the quarantine. */
size_t oriel_guarded_heap_reserve(uint64_t heap_bytes);

/* Ends the job if the call's block has been freed, or if it points into the middle of one. */
void oriel_guarded_heap_check(const struct oriel_heap_call *call);
void oriel_guarded_heap_perform(struct oriel_heap_call *call);

#endif
