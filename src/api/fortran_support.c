#include "api/fortran_support.h"

#include "api/management.h"
#include "base/errors.h"
#include "base/hooks.h"
#include "base/segments.h"

#include <search.h>
#include <stdlib.h>

enum { WORD_BYTES = 4 };

enum status {
    MOVED = 1,
    DONE = 0,
    BAD_LENGTH = -1,
    NO_MEMORY = -2,
    OUTSIDE_HEAP = -3,
    ALREADY_FREE = -4,
    INSIDE_BLOCK = -5,
};

/* The program's blocks. Under the checker they differ from the allocator's, which include guard
 * zones. Heap calls are collective, so only one thread at a time uses this. */
static void *blocks;

struct block {
    uintptr_t start, end;
};

/* Blocks that overlap compare as equal, so a search finds the block that holds an address. */
static int compare_blocks(const void *left, const void *right) {
    const struct block *a = left, *b = right;
    return (a->start >= b->end) - (b->start >= a->end);
}

static struct block *block_within(const void *address, size_t bytes) {
    struct block range = {(uintptr_t)address, (uintptr_t)address + bytes};
    struct block **found = tfind(&range, &blocks, compare_blocks);
    return found ? *found : NULL;
}

static void forget(const void *address, size_t bytes) {
    for (struct block *block; (block = block_within(address, bytes)); free(block))
        tdelete(block, &blocks, compare_blocks);
}

static void remember(const void *address, size_t bytes) {
    forget(address, bytes); /* drops stale entries for blocks that C code or shmem_finalize freed */
    struct block *block = oriel_allocate(1, sizeof *block);
    *block = (struct block){(uintptr_t)address, (uintptr_t)address + bytes};
    tsearch(block, &blocks, compare_blocks);
}

static enum status check_length(struct oriel_site site, int words, bool aborts) {
    oriel_require_running(site);
    if (words > 0) return DONE;
    if (aborts) oriel_fail(site, "length is %d, but it must be at least 1", words);
    return BAD_LENGTH;
}

static enum status check_address(struct oriel_site site, const void *address, bool aborts) {
    oriel_require_running(site);
    const struct block *block = block_within(address, 1);
    if (block && block->start == (uintptr_t)address) return DONE;
    size_t offset = (uintptr_t)address - (uintptr_t)oriel_segments[ORIEL_HEAP].base;
    bool outside = offset >= oriel_segments[ORIEL_HEAP].size;
    if (aborts)
        oriel_fail(site, "addr is %p, which %s; pass an address that shpalloc gave", address,
                   block     ? "is inside a block"
                   : outside ? "is not in the symmetric heap"
                             : "is already free");
    return block ? INSIDE_BLOCK : outside ? OUTSIDE_HEAP : ALREADY_FREE;
}

/* Keeps *address as it was if there is no room. */
static enum status take(struct oriel_site site, void **address, void *old, int words, bool aborts) {
    size_t bytes = (size_t)words * WORD_BYTES;
    void *block = old ? oriel_realloc(site, old, bytes) : oriel_malloc(site, bytes, 0);
    if (!block && aborts)
        oriel_fail(site,
                   "no room for %d words of 4 bytes in the symmetric heap, whose size "
                   "SHMEM_SYMMETRIC_SIZE sets",
                   words);
    if (!block) return NO_MEMORY;
    if (old) forget(old, 1);
    remember(block, bytes);
    *address = block;
    return old && block != old ? MOVED : DONE;
}

int oriel_shpalloc(struct oriel_site site, void **address, int words, bool aborts) {
    enum status status = check_length(site, words, aborts);
    return status ? status : take(site, address, NULL, words, aborts);
}

int oriel_shpclmove(struct oriel_site site, void **address, int words, bool aborts) {
    enum status status = check_length(site, words, aborts);
    if (!status) status = check_address(site, *address, aborts);
    return status ? status : take(site, address, *address, words, aborts);
}

int oriel_shpdeallc(struct oriel_site site, void **address, bool aborts) {
    enum status status = check_address(site, *address, aborts);
    if (status) return status;
    oriel_free(site, *address);
    forget(*address, 1);
    return DONE;
}

oriel_type oriel_real16(struct oriel_site site) {
    if (!ORIEL_HAVE_QUAD)
        oriel_fail(site, "the C compiler that built Oriel has no type for REAL*16; build with GCC");
    return ORIEL_QUAD | sizeof(oriel_quad);
}
