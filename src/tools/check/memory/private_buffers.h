/* The local side of a transfer, where that is not symmetric: it must fit its block from malloc or
 * its local variable, and for a non-blocking call that must live until the quiet. Passing
 * symmetric memory to free or realloc is reported here too. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_PRIVATE_BUFFERS_H
#define ORIEL_TOOLS_CHECK_MEMORY_PRIVATE_BUFFERS_H

#include "base/call.h"
#include "tools/check/memory/malloc_blocks.h"
#include "tools/check/memory/typed_objects.h"

void oriel_private_buffers_start(void);
void oriel_private_buffers_stop(void);

/* Before every call. */
void oriel_private_buffers_check(const struct oriel_call *call);

/* Such as "a block from malloc at ring.c:8, `copy`". The caller frees it. */
char *oriel_private_block_name(const struct oriel_malloc_block *block,
                               const struct oriel_typed_object *object);

#endif
