/* Buffers for messages. Large ones are kept for reuse: the C library would give them back to the
 * system, and each message would pay for its pages again. Any thread may call. */
#ifndef ORIEL_BASE_BUFFERS_H
#define ORIEL_BASE_BUFFERS_H

#include <stddef.h>

enum { ORIEL_MAX_BUFFER = (128 << 10) + 256 };

/* At most ORIEL_MAX_BUFFER bytes, not zeroed, and aligned for any type. */
void *oriel_buffer_take(size_t bytes) __attribute__((returns_nonnull));

/* Takes NULL too. */
void oriel_buffer_give(void *bytes);

/* Frees those that were kept. */
void oriel_buffers_release(void);

#endif
