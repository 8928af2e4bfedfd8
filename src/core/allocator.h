/* The symmetric heap's allocator. It hands out offsets and keeps its records outside the heap, so
 * every byte is the user's, and the same calls give the same offsets on every PE. The time of a
 * call does not depend on the number of live blocks. */
#ifndef ORIEL_CORE_ALLOCATOR_H
#define ORIEL_CORE_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ORIEL_GRANULE = 16 };

#define ORIEL_NO_BLOCK SIZE_MAX

struct oriel_allocator;

/* `capacity` is a multiple of ORIEL_GRANULE. */
struct oriel_allocator *oriel_allocator_create(size_t capacity);
void oriel_allocator_destroy(struct oriel_allocator *allocator);

/* The offset of a block of at least `size` > 0 bytes, or ORIEL_NO_BLOCK if no gap holds it.
 * `alignment` is a power of two. */
size_t oriel_allocator_take(struct oriel_allocator *allocator, size_t size, size_t alignment);

/* The size of the live block that starts at `offset`, in whole granules, or 0 if there is none. */
size_t oriel_allocator_size_of(const struct oriel_allocator *allocator, size_t offset);

/* Both take the offset of a live block. Resizing returns the block's new offset, whose range may
 * overlap the old one, or ORIEL_NO_BLOCK with the block as it was. */
void oriel_allocator_give(struct oriel_allocator *allocator, size_t offset);
size_t oriel_allocator_resize(struct oriel_allocator *allocator, size_t offset, size_t size);

/* Takes back a range that was a live block a moment ago. It searches, so it is for rare cases. */
void oriel_allocator_restore(struct oriel_allocator *allocator, size_t offset, size_t size);

size_t oriel_allocator_free_bytes(const struct oriel_allocator *allocator);

#endif
