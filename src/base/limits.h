/* The library's own limits: the sizes of batches and buffers, credits, and deadlines. A real job
 * reaches them only at scale, so ORIEL_SMALL_LIMITS=on shrinks them all. A test with a few PEs then
 * runs the code that handles a full buffer or a missed deadline. */
#ifndef ORIEL_BASE_LIMITS_H
#define ORIEL_BASE_LIMITS_H

#include "base/settings.h"

/* The value in force, which is the same on all PEs. Hot paths keep a copy from start-up. */
static inline uint64_t oriel_limit(uint64_t normal, uint64_t small) {
    return oriel_settings.small_limits.value ? small : normal;
}

#endif
