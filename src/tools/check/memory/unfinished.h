/* The blocks and stack frames that hold buffers of non-blocking calls, until the quiet. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_UNFINISHED_H
#define ORIEL_TOOLS_CHECK_MEMORY_UNFINISHED_H

#include "tools/check/memory/frames.h"
#include "tools/check/memory/malloc_blocks.h"

struct oriel_unfinished_call {
    struct oriel_site site;
    const struct oriel_context *context;
    bool sends;
    bool ordered; /* a signal or a fence follows the data, so the target may acknowledge it */
};

void oriel_unfinished_add_block(const struct oriel_unfinished_call *call, const void *block);
void oriel_unfinished_add_frame(const struct oriel_unfinished_call *call,
                                const struct oriel_stack_frame *frame);

/* Only notes that the block is gone. The report comes at the PE's next call, so a PE that frees its
 * buffers and exits gets none. */
void oriel_unfinished_block_freed(const struct oriel_malloc_block *block, struct oriel_site site);

/* Before every call: reports the buffers that are gone, and drops those that the call frees. */
void oriel_unfinished_check(const struct oriel_call *call);

void oriel_unfinished_stop(void);

#endif
