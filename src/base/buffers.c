#include "base/buffers.h"

#include "base/errors.h"

#include <stdlib.h>

enum { LARGE_BYTES = 48 << 10, MOST_KEPT = 48 };

struct buffer {
    bool large;
    _Alignas(16) char bytes[];
};

static struct buffer *_Atomic kept[MOST_KEPT];

void *oriel_buffer_take(size_t bytes) {
    bool large = bytes >= LARGE_BYTES;
    struct buffer *buffer = NULL;
    for (int i = 0; large && !buffer && i < MOST_KEPT; i++)
        if (kept[i]) buffer = atomic_exchange(&kept[i], NULL);
    if (!buffer) buffer = oriel_allocate_raw(sizeof *buffer + (large ? ORIEL_MAX_BUFFER : bytes));
    buffer->large = large;
    return buffer->bytes;
}

void oriel_buffer_give(void *bytes) {
    if (!bytes) return;
    struct buffer *buffer = (struct buffer *)((char *)bytes - offsetof(struct buffer, bytes));
    for (int i = 0; buffer && buffer->large && i < MOST_KEPT; i++)
        if (!kept[i]) buffer = atomic_exchange(&kept[i], buffer);
    free(buffer);
}

void oriel_buffers_release(void) {
    for (int i = 0; i < MOST_KEPT; i++) free(atomic_exchange(&kept[i], NULL));
}
