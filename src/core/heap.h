/* The collective heap routines. */
#ifndef ORIEL_CORE_HEAP_H
#define ORIEL_CORE_HEAP_H

#include "base/call.h"

/* Performs an oriel_heap_call. */
void oriel_heap_perform(struct oriel_call *call);

void oriel_heap_start(const struct oriel_call *call);
void oriel_heap_stop(void);

/* The start of the live block whose first 4 KiB hold the pointer, or else the pointer itself. */
void *oriel_heap_before_padding(void *pointer);

#endif
