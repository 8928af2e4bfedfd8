/* Sees that the heap's blocks have memory behind them. MPI keeps a host's heaps in a sparse file in
 * /dev/shm, where a store that finds no room raises SIGBUS. */
#ifndef ORIEL_CORE_HEAP_PAGES_H
#define ORIEL_CORE_HEAP_PAGES_H

#include "base/call.h"

void oriel_heap_pages_start(void);

/* Collective, before a block is handed out. Returns false on every PE if some host has no room. */
bool oriel_heap_pages_secure(const struct oriel_call *call, size_t offset, size_t size);

#endif
