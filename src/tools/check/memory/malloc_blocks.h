/* The private blocks that malloc and its kin have handed out. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_MALLOC_BLOCKS_H
#define ORIEL_TOOLS_CHECK_MEMORY_MALLOC_BLOCKS_H

#include "base/call.h"

struct oriel_malloc_block {
    const char *start;
    size_t bytes;
    const void *caller;
    /* Only for a block from before shmem_init, which a library that was loaded in between, as MPI's
     * components are, may have freed or resized unseen. */
    size_t usable_bytes;
};

/* May come before shmem_init, so that earlier blocks are known too. */
void oriel_malloc_blocks_watch(void);

/* These run inside free or realloc. */
struct oriel_free_listener {
    bool (*may_free)(const void *start, struct oriel_site site);
    void (*freed)(const struct oriel_malloc_block *block, struct oriel_site site);
};

void oriel_malloc_blocks_start(struct oriel_free_listener new_listener);
void oriel_malloc_blocks_stop(void);

/* Finds the block that holds the address, or that ends just before it. */
bool oriel_malloc_block_around(const void *address, struct oriel_malloc_block *block);

/* For a buffer in no known block: tells the summary if some blocks are not known. */
void oriel_malloc_block_missing(const void *caller);

/* Call this before reporting a block. A library that was loaded late may have freed blocks unseen;
 * in that case it forgets all blocks and returns false. */
bool oriel_malloc_block_is_current(const struct oriel_malloc_block *block);

#endif
