/* Chooses the heap's size, so that it fits every limit on every host. */
#ifndef ORIEL_RUNTIME_START_HEAP_SIZE_H
#define ORIEL_RUNTIME_START_HEAP_SIZE_H

#include "base/segments.h"

/* Collective. Ends the job if a size that was asked for does not fit. */
struct oriel_heap_layout oriel_choose_heap_layout(const struct oriel_call *call);

#endif
