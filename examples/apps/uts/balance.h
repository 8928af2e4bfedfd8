/* Load balancing between PEs, which every version shares. Lifeline k leads from a PE to the one 2^k
 * further on. A PE that has run dry asks along all of its lifelines and waits for a parcel. */
#ifndef UTS_BALANCE_H
#define UTS_BALANCE_H

#include "tree.h"

#include <stdbool.h>

enum { MAX_LIFELINES = 31, PARCEL_NODES = 256 };

extern int lifelines;

/* Symmetric: how often this PE has been asked, on each lifeline that leads to it. */
extern uint64_t requests[MAX_LIFELINES];

/* Collective. PE 0 starts with all the work. */
void balance_start(void);

/* Answers one request. The caller must still have work of its own, or at least not have said
 * otherwise through balance_refill. */
void balance_give(int lifeline, const node *nodes, size_t count);

/* Answers the open requests, each with half of the stack. */
void balance_serve(node_stack *stack);

/* For a PE that has no work: waits for some. Returns false once no PE has any. */
bool balance_refill(node_stack *stack);

#endif
