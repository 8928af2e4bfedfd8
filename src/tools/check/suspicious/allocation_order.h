/* Warns when PEs allocate blocks in different orders. The calls match if the sizes do, but each PE
 * then has another name for the same block. Heap calls are collectives of all PEs, as are the calls
 * that these functions serve, so they need no lock. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_ALLOCATION_ORDER_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_ALLOCATION_ORDER_H

#include "base/call.h"

/* After a heap call. */
void oriel_allocation_order_note(const struct oriel_heap_call *call);

/* In the next collective, when the program has stored the address: a hash of its name for the new
 * block, or 0. */
uint64_t oriel_new_block_name(void);

/* Then, for a PE whose hash is another. */
void oriel_allocation_order_differs(int pe, uint64_t name);

#endif
