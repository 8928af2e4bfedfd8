#include "tools/check/races/private_cells.h"

#include "tools/check/memory/malloc_blocks.h"
#include "tools/check/memory/typed_objects.h"
#include "tools/check/races/history.h"
#include "tools/check/races/modules.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/symbols/thread_stacks.h"
#include "tools/common/text.h"

#include <stdlib.h>

enum { MOST_BUFFERS = 32, LARGEST_BUFFER = 64 << 10, BUFFER_ROOM = 2 * LARGEST_BUFFER };

_Static_assert(ORIEL_SHARED_STACK_BYTES + MOST_BUFFERS * BUFFER_ROOM <= ORIEL_PRIVATE_BYTES,
               "each buffer needs cells of its own");

static pthread_t first_thread;
static const char *stack_top;

/* A slot is never used again, since another thread may still be writing to its cells. */
static struct buffer {
    const char *start;
    atomic_size_t bytes; /* 0 once it is freed */
    const void *allocator;
} buffers[MOST_BUFFERS];
static atomic_size_t buffer_count;
static struct oriel_spin_lock adding;

void oriel_private_cells_start(void) {
    first_thread = pthread_self();
    stack_top = oriel_modules_are_instrumented() ? oriel_inspect_stack_top() : NULL;
    buffer_count = 0;
}

const void *oriel_share_stack(const void *frame) {
    struct oriel_span before = oriel_modules.hooks.shared_stack;
    if (!oriel_modules.enabled || !pthread_equal(pthread_self(), first_thread)) return NULL;
    size_t bytes = (uintptr_t)stack_top - (uintptr_t)frame;
    if (!frame || bytes > ORIEL_SHARED_STACK_BYTES) bytes = 0;
    if (bytes != before.bytes) oriel_modules_cover_stack(frame, bytes);
    return before.bytes ? (const void *)before.start : NULL;
}

static struct buffer *buffer_around(const void *address) {
    for (size_t i = 0, count = buffer_count; i < count; i++)
        if ((uintptr_t)address - (uintptr_t)buffers[i].start < buffers[i].bytes) return &buffers[i];
    return NULL;
}

/* NULL if it is too large, or no part of a block from malloc, whose end could be seen. */
static struct buffer *add_buffer(const char *start, size_t bytes) {
    struct oriel_malloc_block block;
    if (buffer_count == MOST_BUFFERS || bytes > LARGEST_BUFFER ||
        !oriel_malloc_block_around(start, &block) || start + bytes > block.start + block.bytes)
        return NULL;
    oriel_tool_lock(&adding);
    struct buffer *buffer = buffer_around(start);
    if (!buffer && buffer_count < MOST_BUFFERS) {
        buffer = &buffers[buffer_count];
        buffer->start = start;
        buffer->bytes = bytes;
        buffer->allocator = block.caller;
        buffer_count++;
    }
    oriel_spin_unlock(&adding);
    return buffer;
}

void oriel_private_cells_watch(const void *start, size_t bytes, bool is_destination) {
    const struct buffer *buffer = buffer_around(start);
    if (!buffer) buffer = add_buffer(start, bytes);
    if (buffer) oriel_modules_cover_shared_buffer(is_destination, buffer->start, buffer->bytes);
}

void oriel_private_cells_forget(const void *block, size_t bytes) {
    for (size_t i = 0, count = buffer_count; i < count; i++)
        if ((uintptr_t)buffers[i].start - (uintptr_t)block < bytes) buffers[i].bytes = 0;
}

size_t oriel_private_cells_locate(const void *address, size_t *offset) {
    struct oriel_span stack = oriel_modules.hooks.shared_stack;
    size_t below_top = (uintptr_t)stack_top - (uintptr_t)address;
    if (stack.bytes && (uintptr_t)address >= stack.start && below_top <= ORIEL_SHARED_STACK_BYTES) {
        *offset = ORIEL_SHARED_STACK_BYTES - below_top;
        return below_top;
    }
    const struct buffer *buffer = buffer_around(address);
    if (!buffer) return 0;
    size_t skipped = (const char *)address - buffer->start;
    /* A byte keeps its place within its cell. */
    *offset = ORIEL_SHARED_STACK_BYTES + (size_t)(buffer - buffers) * BUFFER_ROOM +
              (uintptr_t)buffer->start % sizeof(oriel_cell) + skipped;
    size_t bytes = buffer->bytes;
    return skipped < bytes ? bytes - skipped : 0;
}

char *oriel_private_cells_name(size_t offset) {
    if (offset >= ORIEL_SHARED_STACK_BYTES) {
        char *line =
            oriel_line_of(buffers[(offset - ORIEL_SHARED_STACK_BYTES) / BUFFER_ROOM].allocator);
        char *name = oriel_format("the private buffer that was allocated at %s", line);
        free(line);
        return name;
    }
    const char *address = stack_top - ORIEL_SHARED_STACK_BYTES + offset;
    struct oriel_typed_object object;
    return oriel_typed_object_around(address, NULL, 0, &object) && object.name[0]
               ? oriel_element_name(&object, address)
               : oriel_format("a local variable of the main thread");
}
