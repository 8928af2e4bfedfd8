/* What each of the system's limits leaves for one PE's heap. */
#ifndef ORIEL_RUNTIME_START_HEAP_LIMITS_H
#define ORIEL_RUNTIME_START_HEAP_LIMITS_H

#include "base/segments.h"

enum oriel_heap_limit {
    ORIEL_LIMIT_SHARED_SPACE,
    ORIEL_LIMIT_FILE_SIZE,
    ORIEL_LIMIT_ADDRESS_SPACE,
    ORIEL_LIMIT_PRIVATE_SPACE,
    ORIEL_LIMIT_PINNABLE_SPACE,
    ORIEL_LIMIT_HOST_MEMORY,
    ORIEL_LIMIT_CGROUP_MEMORY,
    ORIEL_LIMIT_RESIDENT_SHARE, /* Oriel's own limit on a default heap that is all resident */
    ORIEL_HEAP_LIMITS
};

/* SIZE_MAX means no limit. */
struct oriel_heap_room {
    size_t total;        /* what the limit leaves in all, for messages */
    size_t heap, padded; /* for one PE's heap, without and with the padding that aligns it */
};

/* Collective. A size that the user asked for gets more room than the default. */
void oriel_measure_heap_rooms(const struct oriel_call *call, enum oriel_heap_residence residence,
                              struct oriel_heap_room rooms[ORIEL_HEAP_LIMITS]);

/* Whether ulimit -l has room for one more window over a pinned heap of that many bytes. Some MPIs
 * pin the pages once, but others are charged again for each window. */
bool oriel_can_pin_heap_again(size_t window_bytes);

#endif
