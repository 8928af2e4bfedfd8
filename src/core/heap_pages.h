/* Sees that the heap's blocks have memory behind them. MPI keeps a host's heaps in a sparse file in
 * /dev/shm, where a store that finds no room raises SIGBUS. */
#ifndef ORIEL_CORE_HEAP_PAGES_H
#define ORIEL_CORE_HEAP_PAGES_H

#include "base/call.h"

/* Before start-up's last barrier. Returns false if a heap that must be there in full is not. */
bool oriel_heap_pages_start(void);

/* An allocation calls the first before a barrier of all PEs, and the second after it. The first
 * says whether this PE has room for the block, and the second whether every PE has. */
bool oriel_heap_pages_secure(const struct oriel_call *call, size_t offset, size_t size);
bool oriel_heap_pages_confirm(void);

#endif
